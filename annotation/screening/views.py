from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.core.eligibility import judging_annotator
from annotation.display.screens import screen_context
from corpora.access import member_view
from corpora.models import Member


@member_view
@ensure_csrf_cookie
def screen(request: HttpRequest, member: Member) -> HttpResponse:
    judging_annotator(member)
    return render(request, "screening/templates/screen.html", screen_context(member.project))
