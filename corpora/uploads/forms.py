"""How files are to be read: asked with an upload, in its preview, and there for one file."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.errors import InputError
from corpora.readers import DATE_ORDERS, RULES
from corpora.readers.options import check_encoding

_COLUMN_LABELS = {
    "text": _("Text column"),
    "id": _("Id column"),
    "document": _("Document column"),
    "topic": _("Topic column"),
    "side": _("Side column"),
    "title": _("Title column"),
    "date": _("Date column"),
    "source": _("Source column"),
    "licence": _("Licence column"),
}
_HEADERS = [("", _("Work out what it is")), ("yes", _("Is its header")), ("no", _("Is data"))]
_MOST_OFFERED = 300
# In a choice of columns, where the empty value means "find it".
_NO_COLUMN = " "


def _name_field(label: Any, help_text: Any = "") -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=200, help_text=help_text)


def _copies_field(*choices: tuple[str, Any]) -> forms.ChoiceField:
    offered = [*choices, ("keep", _("Add them as second copies"))]
    return forms.ChoiceField(label=_("Texts that the project holds"), required=False, choices=offered)


class OptionsForm(forms.Form):
    """Its data and its result are an upload's options, with a choice of column for each role."""

    encoding = forms.CharField(
        label=_("Encoding"),
        required=False,
        max_length=40,
        help_text=_("Found for each file, unless you name one, such as windows-1252."),
    )

    def __init__(self, data: Any = None, options: Mapping[str, Any] | None = None) -> None:
        options = options or {}
        chosen = {f"column_{role}": name or _NO_COLUMN for role, name in options.get("columns", {}).items()}
        super().__init__(data, initial={**options, **chosen})

    def offer_columns(self, labels: Mapping[str, Any], files: Sequence[Mapping[str, Any]]) -> None:
        """With the other choices about tables. `files` are the reports on them."""
        sheets = [name for file in files for name in file.get("sheets", [])] + [self.initial.get("sheet")]
        if offered := list(dict.fromkeys(filter(None, sheets)))[:_MOST_OFFERED]:
            choices = [("", _("The one that fits best")), *zip(offered, offered, strict=True)]
            self.fields["sheet"] = forms.ChoiceField(label=_("Sheet"), required=False, choices=choices)
        found = (name for file in files for name in file.get("columns_found", []))
        names = list(dict.fromkeys(found))[:_MOST_OFFERED]
        if names or self.initial.get("header"):
            self.fields["header"] = forms.ChoiceField(
                label=_("A table's first row"), required=False, choices=_HEADERS
            )
        for role, label in labels.items() if names else ():
            field = f"column_{role}"
            offered = [name for name in dict.fromkeys([*names, self.initial.get(field, "")]) if name.strip()]
            choices = [("", _("Found by its name")), *((name, name[:60]) for name in offered)]
            none = [] if role == "text" else [(_NO_COLUMN, _("None"))]
            self.fields[field] = forms.ChoiceField(label=label, required=False, choices=choices + none)

    def column_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("column_")]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith(("column_", "label_"))]

    def clean_encoding(self) -> str:
        try:
            check_encoding(self.cleaned_data["encoding"] or "utf-8")
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["encoding"]

    def options(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value or type(value) is float}
        roles = [name for name in given if name.startswith("column_")]
        columns = {name.removeprefix("column_"): str(given.pop(name)).strip() for name in roles}
        return given | ({"columns": columns} if columns else {})


class _ReadingForm(OptionsForm):
    rule = forms.ChoiceField(label=_("Paragraphs are marked by"), required=False, choices=RULES.items())
    date_order = forms.ChoiceField(
        label=_("Dates in tables"),
        required=False,
        choices=[("", _("Work out the order")), *DATE_ORDERS.items()],
    )

    def __init__(
        self,
        data: Any = None,
        options: Mapping[str, Any] | None = None,
        files: Sequence[Mapping[str, Any]] = (),
    ) -> None:
        super().__init__(data, options)
        self.offer_columns(_COLUMN_LABELS, files)


class PreviewForm(_ReadingForm):
    folders = forms.ChoiceField(
        label=_("Folders are"),
        required=False,
        choices=[
            ("auto", _("Topics, or sides if names match")),
            ("topics", _("Topics: compare within a folder")),
            ("sides", _("Sides: pair files by their names")),
            ("source", _("One source: compare it with all the others")),
        ],
    )
    topic = _name_field(_("Topic for files in no folder"))
    first_side = _name_field(_("First side"), _("The folder shown on the left, or the one source."))
    copies = _copies_field(("", _("Leave them out")))
    field_order = ["rule", "folders", "first_side", "topic", "encoding", "date_order"]


class UploadForm(PreviewForm):
    # Only a preview can show which texts those are.
    copies = None  # type: ignore[assignment]
    without_preview = forms.BooleanField(label=_("Store them without a preview"), required=False)


class FileForm(_ReadingForm):
    rule = forms.ChoiceField(
        label=_("Paragraphs are marked by"),
        required=False,
        choices=[("", _("As for all files")), *RULES.items()],
    )
    topic = _name_field(_("Topic"), _("To give it a partner, name the partner's topic."))
    side = _name_field(_("Side"))
    copies = _copies_field(("", _("As for all files")), ("leave-out", _("Leave them out")))
    leave_out = forms.BooleanField(label=_("Leave this file out"), required=False)
    field_order = ["rule", "encoding", "date_order"]


class PasteForm(forms.Form):
    text = forms.CharField(label=_("Text"), strip=False, widget=forms.Textarea({"dir": "auto", "rows": 8}))
    name = _name_field(_("Name of the document"), _("Without one, its first words."))
    topic = _name_field(_("Topic"), _("It is compared with the documents of this topic."))
    side = _name_field(_("Side"), _("Optional, such as original or rewrite."))
