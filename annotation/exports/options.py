"""What a lead can choose about an export. The page, the API and the command all take these."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from common.errors import check_choice

CHOICES = {
    "pairs": ("aligned", "judged"),
    "text": ("unrestricted", "all", "none"),
    "names": ("real", "pseudonyms"),
    "splits": ("none", "topic"),
    "separator": ("comma", "semicolon"),
}
HELP = {
    "pairs": "the settled alignments only, or the judged negatives too (default: by format)",
    "text": "whose text goes out (default: that of documents not marked as not to be passed on)",
    "names": "how annotators are named (default: real)",
    "splits": "whether training data is split into train, validation and test (default: none)",
    "separator": "what separates a CSV's cells (default: comma)",
}


@dataclass(frozen=True)
class Options:
    pairs: str = "aligned"
    text: str = "unrestricted"
    names: str = "real"
    splits: str = "none"
    separator: str = "comma"

    @classmethod
    def read(cls, given: Mapping[str, Any], **defaults: str) -> "Options":
        chosen = {name: given[name] for name in CHOICES if given.get(name)}
        for name, value in chosen.items():
            check_choice(name, value, CHOICES[name])
        return cls(**defaults | chosen)
