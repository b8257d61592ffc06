"""What a lead can choose about an export. The page, the API and the command all take these."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from common.errors import check_choice

CHOICES = {
    "pairs": ("aligned", "judged"),
    "text": ("unrestricted", "all", "none"),
    "names": ("real", "pseudonyms"),
    "splits": ("none", "topic"),
    "separator": ("comma", "semicolon"),
    "unlinked": ("none", "sample", "all"),
    "automatic": ("none", "all"),
    "copies": ("keep", "drop"),
}
HELP = {
    "pairs": "the settled alignments only, or the judged negatives too (default: by format)",
    "text": "whose text goes out (default: that of documents not marked as not to be passed on)",
    "names": "how annotators are named (default: real)",
    "splits": "whether training data is split into train, validation and test (default: by format)",
    "separator": "what separates a CSV's cells (default: comma)",
    "unlinked": "the pairs that everyone left unlinked side by side, as further negatives: "
    "one for each segment of the first document, or all (default: none)",
    "automatic": "the links that the model made and nobody has settled (default: none, but all in seq2seq)",
    "copies": "the groups of seq2seq whose source and target are the same text (default: keep)",
}


@dataclass(frozen=True)
class Options:
    pairs: str = "aligned"
    text: str = "unrestricted"
    names: str = "real"
    splits: str = "none"
    separator: str = "comma"
    unlinked: str = "none"
    automatic: str = "none"
    copies: str = "keep"

    @classmethod
    def read(cls, given: Mapping[str, Any], takes: Collection[str] = CHOICES, **defaults: str) -> "Options":
        """Of what is given, only the options that the format `takes` have an effect."""
        chosen = {name: given[name] for name in CHOICES if given.get(name)}
        for name, value in chosen.items():
            check_choice(name, value, CHOICES[name])
        taken = defaults | {name: value for name, value in chosen.items() if name in takes}
        if taken.get("unlinked", "none") != "none":
            taken["pairs"] = "judged"
        return cls(**taken)

    def warnings(self, given: Mapping[str, Any], format_name: str) -> list[str]:
        """One for each option that was given and has no effect."""
        return [
            f"The option {name}={given[name]} has no effect on this {format_name} export."
            for name in CHOICES
            if given.get(name) and given[name] != getattr(self, name)
        ]
