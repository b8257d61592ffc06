"""Read, rank, align and summarise texts, and measure agreement. docs/reference/python.md has examples.

Only the names in `__all__` are public. They need no server, no Django and no data folder.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = [
    "Agreement",
    "Alignment",
    "AnnotatorPair",
    "Candidate",
    "Documents",
    "Group",
    "InputError",
    "Link",
    "Records",
    "Segment",
    "SummarySentence",
    "agreement",
    "align",
    "rank",
    "read_documents",
    "summarize",
]

if TYPE_CHECKING:
    from common.errors import InputError
    from monalign.library.aligning import Alignment, align
    from monalign.library.measuring import agreement
    from monalign.library.ranking import rank
    from monalign.library.reading import Documents, read_documents
    from monalign.library.records import (
        Agreement,
        AnnotatorPair,
        Candidate,
        Group,
        Link,
        Records,
        Segment,
        SummarySentence,
    )
    from monalign.library.summarizing import summarize
else:
    # Each is imported on first use: the server and `monalign --help` import this package too.
    _MODULES = dict.fromkeys(__all__, "monalign.library.records") | {
        "InputError": "common.errors",
        "Alignment": "monalign.library.aligning",
        "align": "monalign.library.aligning",
        "agreement": "monalign.library.measuring",
        "rank": "monalign.library.ranking",
        "Documents": "monalign.library.reading",
        "read_documents": "monalign.library.reading",
        "summarize": "monalign.library.summarizing",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
