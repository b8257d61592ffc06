from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.errors import InputError
from common.ids import is_id
from common.long_select import LongSelect
from corpora.models import Project, Topic
from corpora.search import MAX_QUERY_CHARACTERS
from summarizer.methods import Settings
from summarizer.models import Source, SummaryJob

_DEFAULTS = Settings()
WHICH_METHOD = _(
    "Prefer coverage for a summary to read or send, igr-mmr to follow the paper, and lead as a baseline."
)


class RequestForm(forms.Form):
    """The fields that the project's page and the admin share."""

    source = forms.ChoiceField(
        label=_("What to summarise"), choices=Source.choices, initial=Source.TOPIC, widget=forms.RadioSelect
    )
    query = forms.CharField(
        label=_("Words to search for"),
        required=False,
        max_length=MAX_QUERY_CHARACTERS,
        help_text=_("A hit has all the words, in any inflection. Put a phrase in quotation marks."),
    )
    length = forms.FloatField(label=_("Length"), initial=_DEFAULTS.length)
    unit = forms.ChoiceField(
        label=_("Counted in"),
        choices=[
            ("words", _("words")),
            ("characters", _("characters")),
            ("share", _("per cent of the input")),
        ],
    )
    method = forms.ChoiceField(
        label=_("Method"),
        choices=[
            ("coverage", _("coverage: what most documents say (recommended)")),
            ("igr-mmr", _("igr-mmr: Mori and Sasaki's method")),
            ("lead", _("lead: each document's first sentences")),
        ],
        help_text=WHICH_METHOD,
    )
    alpha = forms.FloatField(
        label=_("Alpha"),
        required=False,
        help_text=_("From 0.5 to 1; 0.8 if empty. Lower gives a cluster more branches."),
    )
    lambda_ = forms.FloatField(
        label=_("Lambda"),
        required=False,
        help_text=_(
            "For igr-mmr, from 0 (avoid overlap) to 1 (importance alone). Empty sets it from the input."
        ),
    )
    link_threshold = forms.FloatField(
        label=_("Link threshold"),
        required=False,
        help_text=_("From 0 to 1. Higher gives more sections. Empty takes the method's own."),
    )

    def request(self) -> dict[str, Any]:
        """Arguments for `start_summary`."""
        data = self.cleaned_data
        names = ("method", "length", "unit", "alpha", "lambda_", "link_threshold")
        options = {name.rstrip("_"): data[name] for name in names if data[name] is not None}
        if data["unit"] == "share":
            if not 0 < data["length"] <= 100:
                raise InputError(str(_("A share must be above 0 and at most 100 per cent.")))
            options["length"] = round(data["length"] / 100, 12)
        return {"source": data["source"], "query": data["query"], "options": options}


class _Ids(forms.TypedMultipleChoiceField):
    """Any whole numbers: a project may have too many documents to list as choices."""

    def valid_value(self, value: Any) -> bool:
        return is_id(str(value))


class SummaryForm(RequestForm):
    topic = forms.ModelChoiceField(
        Topic.objects.none(), label=_("Topic"), required=False, empty_label=None, widget=LongSelect
    )
    documents = _Ids(coerce=int, required=False)

    def __init__(self, project: Project, data: Any, like: SummaryJob | None = None) -> None:
        super().__init__(data, initial=_initial(like) if like else None)
        topics = Topic.objects.published().filter(project=project).order_by("name")
        self.fields["topic"].queryset = topics  # type: ignore[attr-defined]
        self.fields["topic"].widget.choices = topics.values_list("pk", "name")

    def request(self) -> dict[str, Any]:
        data = self.cleaned_data
        return super().request() | {"topic": data["topic"], "document_ids": data["documents"]}

    def ticked_ids(self) -> list[int]:
        return self.cleaned_data.get("documents", []) if self.is_bound else self.initial.get("documents", [])


def _initial(like: SummaryJob) -> dict[str, Any]:
    options = like.options
    return options | {
        "length": f"{options['length'] * 100:g}" if options["unit"] == "share" else options["length"],
        "lambda_": options["lambda"],
        "source": like.source,
        "topic": like.topic_id,
        "documents": like.document_ids,
        "query": like.query,
    }
