"""What a reader needs in order to trust an archive: how it was made, and how well people agreed."""

import json
from typing import Any

from annotation.exports.contents import Contents
from annotation.exports.markup import plain
from annotation.exports.rejoining import FORMAT, FORMAT_VERSION
from annotation.exports.sections import SECTIONS


def datasheet_files(contents: Contents) -> dict[str, list[str]]:
    project = contents.project
    blocks = [
        f"# {plain(project.name)}",
        f"Aligned {project.unit}s in {project.language_name}. Made with Monalign; archive format "
        f"{FORMAT_VERSION}.",
    ]
    data: dict[str, Any] = {"format": FORMAT, "format_version": FORMAT_VERSION}
    for section in (describe(contents) for describe in SECTIONS):
        if section.heading and section.blocks:
            blocks.append(f"## {section.heading}")
        blocks += section.blocks
        data |= section.data
    return {
        "DATASHEET.md": ["\n\n".join(blocks), "\n"],
        "datasheet.json": [json.dumps(data, ensure_ascii=False, indent=2), "\n"],
    }
