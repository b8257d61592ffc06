from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotation.candidates.predictions.api import model_in
from annotation.candidates.predictions.forms import SettingsForm
from annotation.core.results import known_results
from annotation.reports.own_models.comparing import Against, Compared
from annotation.reports.own_models.disagreements import KINDS, described_rows, open_disagreements
from annotation.reports.own_models.wording import coverage, shown
from annotation.reports.statistics.pages import results_page
from common.errors import Refused
from common.pages import page_of
from corpora.access import lead_view, while_archived
from corpora.models import Member


@lead_view
def own_model(request: HttpRequest, member: Member, model_id: int) -> HttpResponse:
    model = model_in(member, model_id)
    comparison = Compared(model, known_results(member)).summary()
    parts = [_part("team", _("Compared with the team"), _("The team"), comparison.team)]
    if comparison.imported:
        title = _("Compared with imported gold and votes")
        parts.append(_part("imported", title, _("The import"), comparison.imported))
    context = {
        "model": model,
        "comparison": comparison,
        "parts": parts,
        "form": SettingsForm(None, model),
        "unbegun": member.project.pairs.withdrawable().count(),
    }
    return results_page(request, member, "reports/own_models/templates/own_model.html", context)


def _part(name: str, title: str, who: str, against: Against) -> dict[str, Any]:
    figures = against.figures
    headline = {_("Precision"): figures.precision, _("Recall"): figures.recall, _("F1"): figures.f1}
    headline[_("Kappa")] = figures.kappa
    return {
        "name": name,
        "title": title,
        "who": who,
        "against": against,
        "headline": {label: shown(figure) for label, figure in headline.items()},
        "coverage": " ".join(coverage(against)),
    }


@lead_view
@while_archived
def disagreements(request: HttpRequest, member: Member, model_id: int) -> HttpResponse:
    model, is_confirmed = model_in(member, model_id), request.method == "POST"
    kind = request.GET.get("kind") if request.GET.get("kind") in KINDS else None
    context: dict[str, Any] = {"model": model, "kind": kind}
    try:
        page = page_of(request, open_disagreements(member, model, kind=kind, confirmed=is_confirmed), 50)
    except Refused as refusal:
        context["warning"] = str(refusal)
    else:
        if is_confirmed:
            return redirect(request.get_full_path())
        context |= {"page": page, "rows": described_rows(member.project, list(page))}
    return results_page(request, member, "reports/own_models/templates/disagreements.html", context)
