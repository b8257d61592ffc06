"""The head of a dataset's README, which tells Hugging Face `datasets` how to load the folder."""

from collections.abc import Mapping
from typing import Any

import yaml


def front_matter(
    files: Mapping[str, str], columns: Mapping[str, Any], reading: Mapping[str, Any], **about: Any
) -> str:
    """`files` are by split. `columns` has each one's type, as a guess from the first rows can fail later."""
    data_files = [{"split": split, "path": path} for split, path in files.items()]
    head = about | {
        "configs": [{"config_name": "default", "data_files": data_files, **reading}],
        "dataset_info": {"features": _features(columns)},
    }
    return f"---\n{yaml.safe_dump(head, sort_keys=False)}---\n\n"


def _features(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A type that has columns of its own is a list of such records."""

    def described(kind: Any) -> dict[str, Any]:
        if isinstance(kind, Mapping):
            return {"list": _features(kind)}
        return {"sequence": "string"} if kind == "strings" else {"dtype": kind}

    return [{"name": name, **described(kind)} for name, kind in columns.items()]
