"""A project's schemes: saving one, reading them together, and the file that carries one elsewhere."""

import json
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from annotation.models import Scheme
from annotation.review.schemes.questions import Question, read_questions
from common.downloads import Download, file_name
from common.errors import InputError, Refused
from corpora.models import Member, Project
from corpora.projects import lock_project

FORMAT = "monalign-scheme"
FORMAT_VERSION = 1
MOST_FILE_BYTES = 2**21
# Sent with `project`, while its lock is held, when a new version drops a question or brings one back.
questions_changed = Signal()


class Schemes:
    """All versions, as answers may have been given under any."""

    def __init__(self, project_id: int) -> None:
        rows = Scheme.objects.filter(project=project_id).order_by("number").values_list("number", "questions")
        self.versions = {number: list(map(Question.from_stored, stored)) for number, stored in rows}
        self.number = max(self.versions, default=0)
        self.current = self.versions.get(self.number, [])

    @cached_property
    def merged(self) -> list[Question]:
        """Every question in its latest wording, with all the options that it ever had. Today's come first."""
        found: dict[str, Question] = {}
        for question in (each for version in reversed(self.versions.values()) for each in version):
            latest = found.setdefault(question.id, question)
            dropped = [each for each in question.options if each.id not in latest.option_ids]
            found[question.id] = replace(latest, options=latest.options + dropped)
        return list(found.values())

    @cached_property
    def current_ids(self) -> set[str]:
        return {question.id for question in self.current}

    def numbered(self, number: int | None) -> list[Question]:
        if number not in self.versions:
            raise InputError(_("The scheme has no version %s.") % number)
        return self.versions[number]


@transaction.atomic
def save_scheme(*, member: Member, questions: Any, summary: str = "", seen: int | None = None) -> Scheme:
    """`seen` is the version that the lead began from, or 0. Questions that are unchanged make no version."""
    project = member.project
    lock_project(project.pk)
    before = Schemes(project.pk)
    checked = read_questions(questions, before.merged)
    if checked == before.current:
        return project.schemes.get(number=before.number)
    if seen not in (None, before.number):
        message = _("Someone has saved version %d of the scheme meanwhile. Look at it before you replace it.")
        raise Refused(message % before.number, "scheme_replaced")
    project.scheme_version = before.number + 1
    project.save(update_fields=["scheme_version"])
    scheme = project.schemes.create(
        number=project.scheme_version,
        questions=list(map(asdict, checked)),
        summary=summary,
        author=member.user.username,
    )
    if ({each.id for each in checked} ^ before.current_ids) & {each.id for each in before.merged}:
        questions_changed.send(Scheme, project=project)
    return scheme


def scheme_file(project: Project, scheme: Scheme) -> Download:
    questions = [asdict(Question.from_stored(each)) for each in scheme.questions]
    content = {"format": FORMAT, "format_version": FORMAT_VERSION, "questions": questions}
    text = json.dumps(content, ensure_ascii=False, indent=2) + "\n"
    return Download(
        file_name(project.name, f"-scheme-{scheme.number}.json"), "application/json", iter([text.encode()])
    )


def parsed(content: bytes | str) -> Any:
    if len(content) > MOST_FILE_BYTES:
        raise InputError(_("A scheme is at most %d MB.") % (MOST_FILE_BYTES // 2**20))
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        message = _("A scheme is JSON, and this breaks off at line %(line)d, column %(column)d.")
        raise InputError(message % {"line": error.lineno, "column": error.colno}) from None
    except (ValueError, RecursionError):
        raise InputError(_("A scheme is JSON in UTF-8, and this is not.")) from None


def questions_in(content: bytes) -> list[Question]:
    found = parsed(content)
    if isinstance(found, dict):
        if found.get("format", FORMAT) != FORMAT or "questions" not in found:
            raise InputError(_("That is not a scheme of Monalign's: it has no list of questions."))
        if found.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
            raise InputError(
                _("The scheme was saved by a later version of Monalign. Upgrade, then try again.")
            )
        found = found["questions"]
    return read_questions(found)
