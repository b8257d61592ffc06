"""What a lead decides: the votes a pair needs, who works on which topic, and whose votes count."""

from django.contrib import messages
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.core.eligibility import in_turn, judges_of, people_by_topic
from annotation.core.results import known_results, known_to
from annotation.core.rule import MOST_VOTES, Rule
from annotation.models import SetAside, SettledBy
from annotation.reports.statistics.habits import habits_of
from annotation.reports.statistics.pages import results_page, vote_rows
from annotation.team.planning.forms import RuleForm, SetAsideForm, as_fields
from annotation.team.planning.setting_aside import consequences_of, restore_votes, set_votes_aside, slots_of
from annotation.team.planning.topics import give_topics, order_topics, share_out_topics, topic_progress
from annotation.team.planning.votes_needed import effect_of, set_votes_needed
from common.errors import InputError
from common.ids import is_id
from common.pages import errors_as_messages, errors_on, page_of, posted, text_in
from corpora.access import lead_view
from corpora.models import Member, Project


@lead_view
def votes_needed(request: HttpRequest, member: Member) -> HttpResponse:
    """The choice comes back by GET with what it would do, and is then confirmed by POST."""
    project, data = member.project, posted(request) or request.GET
    chosen, effect = Rule.of(project), None
    if data:
        with errors_as_messages(request):
            form = RuleForm(data)
            chosen = form.rule()
            if request.method == "POST":
                set_votes_needed(project=project, rule=chosen, ask_again=form.cleaned_data["ask_again"])
                messages.success(request, _("The project now asks for %s.") % chosen)
                return redirect("votes-needed", project.pk)
            effect = effect_of(project, chosen)
    context = {"project": project, "rule": Rule.of(project), "chosen": chosen, "effect": effect}
    context |= {"fields": as_fields(chosen), "most": MOST_VOTES, "judges": len(judges_of(project))}
    return render(request, "team/planning/templates/votes_needed.html", context)


@lead_view
def topics(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        with errors_as_messages(request):
            messages.success(request, _divide(project, request))
        return redirect(request.get_full_path())
    words = text_in(request, "q")
    page = page_of(request, in_turn(project.topics.published().filter(name__icontains=words)), 50)
    context = {"project": project, "page": page, "words": words, "rule": Rule.of(project)}
    context |= {"rows": topic_progress(project, list(page)), "judges": judges_of(project)}
    return render(request, "team/planning/templates/topics.html", context)


def _divide(project: Project, request: HttpRequest) -> str:
    def ids(name: str) -> list[int]:
        values = request.POST.getlist(name)
        if not all(map(is_id, values)):
            raise InputError(_("The form could not be read. Reload the page and try again."))
        return [int(value) for value in values]

    match request.POST.get("do"):
        case "order":
            order_topics(project=project, one_at_a_time=request.POST.get("in_turn") == "yes")
            return _("The order of work is saved.")
        case "share":
            share_out_topics(project=project, among=ids("among"))
            return _("The unfinished topics are shared out.")
        case "clear":
            give_topics(project=project, people=dict.fromkeys(people_by_topic(project), ()))
            return _("Every topic is everyone's again.")
    give_topics(project=project, people={pk: ids(f"people-{pk}") for pk in ids("topic")})
    if first := ids("first"):
        order_topics(project=project, one_at_a_time=True, first=first)
    return _("The topics are saved.")


@lead_view
def set_aside(request: HttpRequest, member: Member, annotator_id: int) -> HttpResponse:
    project, only_quick = member.project, request.GET.get("only") == "quick"
    annotator = get_object_or_404(project.annotators, pk=annotator_id)
    form = SetAsideForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            set_votes_aside(lead=member, annotator=annotator, only_quick=only_quick, **form.cleaned_data)
            messages.success(request, _("The votes of %s are set aside.") % annotator)
            return redirect("annotators", project.pk)
    results = known_results(member)
    # Those that another's vote or a verdict goes against come first.
    known = slots_of(annotator, only_quick=only_quick).filter(known_to(member, "pair__"))
    upheld = Case(When(pair__settled_by=SettledBy.VOTES, then=1), default=0)
    # To count them is as much work as to fetch them.
    page = page_of(request, list(known.order_by(upheld, "pk").values_list("pk", flat=True)), 10)
    context = {
        "annotator": annotator,
        "only_quick": only_quick,
        "form": form,
        "consequences": consequences_of(annotator, only_quick=only_quick),
        "habits": next(iter(habits_of(project, results, annotator)), None),
        "page": page,
        "rows": vote_rows(project, results, list(page)),
    }
    return results_page(request, member, "team/planning/templates/set_aside.html", context)


@lead_view
@require_POST
def restore(request: HttpRequest, member: Member, set_aside_id: int) -> HttpResponse:
    decision = get_object_or_404(SetAside, annotator__project=member.project, pk=set_aside_id)
    restore_votes(lead=member, decision=decision)
    messages.success(request, _("The votes of %s are restored.") % decision.annotator)
    return redirect("annotators", member.project_id)
