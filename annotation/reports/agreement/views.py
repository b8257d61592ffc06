from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotation.core.results import count_outcomes, open_results
from annotation.core.submitted import submitted_documents
from annotation.reports.agreement.of_project import agreement_of, imported_agreement
from annotation.reports.agreement.report import Agreement
from annotation.reports.agreement.wording import WHY_UNDEFINED, strength
from corpora.access import member_view
from corpora.models import Member

_MOST_IMPORTED_ANNOTATOR_PAIRS = 30


@member_view
def agreement(request: HttpRequest, member: Member) -> HttpResponse:
    results = open_results(member)
    measured = agreement_of(member.project, results)
    views = [explained(each) for each in (measured, measured.aligned_or_not) if each]
    context = {"agreement": measured, "views": views, "outcomes": count_outcomes(results)}
    if imported := imported_agreement(member.project, results):
        is_crowd = len(imported.pairwise) > _MOST_IMPORTED_ANNOTATOR_PAIRS
        context["imported"] = explained(imported) | ({"annotator_pairs": []} if is_crowd else {})
        context["imported_only"] = imported.items and not measured.items
    context["calibrated"] = results.exclude(calibration=None).count()
    context["side_by_side"] = sum(each.pairs for each in submitted_documents(member.project, results))
    return render(request, "reports/agreement/templates/agreement.html", context)


def explained(measured: Agreement) -> dict[str, Any]:
    return {
        "figures": measured,
        "why": {figure: _(WHY_UNDEFINED[cause]) for figure, cause in measured.undefined.items()},
        "strength": None if measured.kappa is None else _(strength(measured.kappa)),
        "annotator_pairs": [
            (two, list(zip(measured.labels, two.table, strict=True))) for two in measured.pairwise
        ],
    }
