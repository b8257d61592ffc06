"""What a lead may say about a table of predictions."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from annotation.candidates.imports.options import WorkOptions, check_among
from annotation.models.own_models import LONGEST_MODEL_NAME
from common.errors import InputError

ROLES = ("a", "b", "text_a", "text_b", "item", "topic", "score", "label", "model")


@dataclass(frozen=True)
class PredictionOptions:
    # Otherwise the table's column of that name, or the file's name.
    model: str = ""
    # Whether the model's earlier predictions all go. Otherwise only those for the table's pairs do.
    replace: bool = False
    encoding: str | None = None
    # A column's name by role. An empty name says that no column has that role.
    columns: dict[str, str] = field(default_factory=dict)
    # Our label for one that the table uses.
    labels: dict[str, str] = field(default_factory=dict)
    skip_bad_rows: bool = False
    # As for any table.
    sheet: str | None = None
    header: str | None = None

    def for_reading(self) -> WorkOptions:
        names = ("encoding", "skip_bad_rows", "sheet", "header", "labels")
        columns = {role: name for role, name in self.columns.items() if role != "model"}
        return WorkOptions(columns=columns, **{name: getattr(self, name) for name in names})

    def check(self) -> None:
        check_among(self.columns, ROLES)
        self.for_reading().check()
        if self.model:
            model_name(self.model)


def model_name(written: str) -> str:
    name = " ".join(written.split())
    if not 0 < len(name) <= LONGEST_MODEL_NAME or not name.isprintable():
        raise InputError(_("A model's name has 1 to %d printable characters.") % LONGEST_MODEL_NAME)
    return name
