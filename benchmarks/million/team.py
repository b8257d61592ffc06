"""A lead and two annotators, who reach the installation over HTTP."""

import json
import time
from typing import Any
from uuid import uuid4

import requests
from django.db.models import Q

from benchmarks.million.corpus import link_key
from corpora.models import Project
from jobs.models import STOPPED, Job
from tests.support.people import Person
from tests.support.remote import Remote

_HAND = 20
# As the screen reports it. The team's pace stays the one that the hours were worked out for.
_MILLISECONDS_FOR_A_VOTE = 10_000
_SECONDS_BETWEEN_POLLS = 0.25


class Caller:
    def __init__(self, url: str, person: Person) -> None:
        self.person, self._url, self._session = person, url, requests.Session()
        self._session.trust_env = False
        self._session.headers.update(Remote(url, person.client).headers)

    def request(self, method: str, address: str, **options: Any) -> requests.Response:
        response = self._session.request(method, self._url + address, timeout=3600, **options)
        if not response.ok:
            raise RuntimeError(f"{method} {address} gave {response.status_code}: {response.text[:300]}")
        return response

    def get(self, route: str, *arguments: object) -> Any:
        return self.request("GET", self.person.url(route, *arguments)).json()

    def post(self, route: str, *arguments: object, **body: object) -> Any:
        return json.loads(self.request("POST", self.person.url(route, *arguments), json=body).text or "null")


class Annotator(Caller):
    def hand(self) -> list[dict[str, Any]]:
        return self.post("api-queue", count=_HAND)["pairs"]

    def judge(self, count: int, links: set[int]) -> None:
        """Always rightly."""
        while count:
            pairs = self.hand()[:count]
            assert pairs, "the queue ran dry"
            for pair in pairs:
                label = "similar" if link_key(pair["a"]["text"], pair["b"]["text"]) in links else "not"
                details = {"uuid": str(uuid4()), "sequence": 1, "duration_ms": _MILLISECONDS_FOR_A_VOTE}
                self.post("api-votes", pair=pair["id"], label=label, **details)
            count -= len(pairs)


def wait_for_jobs(project: Project) -> None:
    """Until the project has none, not even those that nobody watches."""
    subject = project.job_subject
    jobs = Job.objects.filter(Q(subject=subject) | Q(subject__startswith=f"{subject}:"), parent=None)
    while jobs.active().exists():
        time.sleep(_SECONDS_BETWEEN_POLLS)
    if stopped := jobs.filter(state__in=STOPPED).first():
        raise RuntimeError(f"The job “{stopped}” stopped: {stopped.error}")
