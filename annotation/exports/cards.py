"""The head of a dataset's README, which tells Hugging Face `datasets` how to load the folder."""

from collections.abc import Mapping
from typing import Any

import yaml


def front_matter(
    files: Mapping[str, str], columns: Mapping[str, str], reading: Mapping[str, Any], **about: Any
) -> str:
    """`files` are by split. `columns` has each one's type, as a guess from the first rows can fail later."""
    data_files = [{"split": split, "path": path} for split, path in files.items()]
    features = [
        {"name": name, "sequence": "string"} if kind == "strings" else {"name": name, "dtype": kind}
        for name, kind in columns.items()
    ]
    head = about | {
        "configs": [{"config_name": "default", "data_files": data_files, **reading}],
        "dataset_info": {"features": features},
    }
    return f"---\n{yaml.safe_dump(head, sort_keys=False)}---\n\n"
