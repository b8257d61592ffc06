"""What a lead decides: the votes a pair needs, who works on which topic, and whose votes count."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, TypedDict

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.eligibility import in_turn
from annotation.core.rule import MOST_VOTES, Rule
from annotation.models import Annotator, SetAside
from annotation.reports.statistics.api import SetAsideReply
from annotation.team.planning.setting_aside import (
    MAX_REASON_CHARACTERS,
    Consequences,
    consequences_of,
    restore_votes,
    set_votes_aside,
)
from annotation.team.planning.topics import (
    TopicStanding,
    give_topics,
    order_topics,
    share_out_topics,
    topic_progress,
)
from annotation.team.planning.votes_needed import Effect, effect_of, set_votes_needed
from common.api.describing import described
from common.api.fields import Id
from corpora.access import LeadAPIView

_MOST_IDS = 20_000


def _ids(**options: object) -> serializers.ListField:
    return serializers.ListField(child=Id(), max_length=_MOST_IDS, **options)  # type: ignore[arg-type]


class RuleQuery(serializers.Serializer):
    votes = serializers.IntegerField(min_value=1, max_value=MOST_VOTES, required=False)
    double_percent = serializers.IntegerField(min_value=0, max_value=99, default=0)


class RuleRequest(serializers.Serializer):
    votes = serializers.IntegerField(min_value=1, max_value=MOST_VOTES)
    double_percent = serializers.IntegerField(
        min_value=0, max_value=99, default=0, help_text="With one vote: the share of pairs that get a second."
    )
    ask_again = serializers.BooleanField(
        default=False, help_text="Reopens complete pairs that have fewer votes."
    )


class Allotting(serializers.Serializer):
    topic = Id()
    annotators = _ids(help_text="None makes the topic everyone's.")


class TopicsRequest(serializers.Serializer):
    give = serializers.ListField(child=Allotting(), max_length=_MOST_IDS, default=list)
    share_among = _ids(required=False, help_text="Shares the unfinished topics out among these annotators.")
    in_turn = serializers.BooleanField(allow_null=True, default=None)
    first = _ids(default=list, help_text="Topics to move to the front, in this order.")


class SetAsideQuery(serializers.Serializer):
    only_quick = serializers.BooleanField(default=False)


class SetAsideRequest(SetAsideQuery):
    reason = serializers.CharField(max_length=MAX_REASON_CHARACTERS)
    votes = serializers.IntegerField(min_value=0, help_text="The number of votes that the review gave.")


class RuleWithEffect(Rule):
    effect: Annotated[Effect | None, "Null unless the query names a rule."]


class SetAsideDecision(TypedDict):
    annotator: str
    only_quick: bool
    reason: str
    votes: int
    time: datetime


class VotesNeededView(LeadAPIView):
    @described(RuleWithEffect, query=RuleQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The rule. With `votes` in the query, also the `effect` that changing to that rule would have."""
        project = self.member.project
        effect = None
        data = self.query(RuleQuery)
        if "votes" in data:
            effect = asdict(effect_of(project, Rule(data["votes"], data["double_percent"])))
        return Response(asdict(Rule.of(project)) | {"effect": effect})

    @described(Rule, body=RuleRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Set the votes that a pair needs."""
        data = self.body(RuleRequest)
        rule = Rule(data["votes"], data["double_percent"])
        set_votes_needed(project=self.member.project, rule=rule, ask_again=data["ask_again"])
        return Response(asdict(rule))


class TopicPlanView(LeadAPIView):
    @described(page_of=TopicStanding)
    def get(self, request: Request, project_id: int) -> Response:
        """The topics in their order, with their people and progress."""
        project = self.member.project
        topics = in_turn(project.topics.published())
        return self.page(topics, lambda page: list(map(asdict, topic_progress(project, page))))

    @described(body=TopicsRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Give topics to people, share them out, or set their order."""
        project, data = self.member.project, self.body(TopicsRequest)
        with transaction.atomic():
            if "share_among" in data:
                share_out_topics(project=project, among=data["share_among"])
            give_topics(project=project, people={each["topic"]: each["annotators"] for each in data["give"]})
            one_at_a_time = project.topics_in_turn if data["in_turn"] is None else data["in_turn"]
            order_topics(project=project, one_at_a_time=one_at_a_time, first=data["first"])
        return Response(status=204)


class SetAsideView(LeadAPIView):
    def annotator(self) -> Annotator:
        return get_object_or_404(self.member.project.annotators, pk=self.kwargs["annotator_id"])

    @described(Consequences, query=SetAsideQuery)
    def get(self, request: Request, project_id: int, annotator_id: int) -> Response:
        """What setting this annotator's votes aside would do."""
        query = self.query(SetAsideQuery)
        return Response(asdict(consequences_of(self.annotator(), **query)))

    @described(SetAsideDecision, body=SetAsideRequest, status=201)
    def post(self, request: Request, project_id: int, annotator_id: int) -> Response:
        """Set the votes aside, and ask their pairs again."""
        annotator = self.annotator()
        data = self.body(SetAsideRequest)
        decision = set_votes_aside(lead=self.member, annotator=annotator, **data)
        return Response(data | {"annotator": annotator.name, "time": decision.created_at}, status=201)


class RestoreView(LeadAPIView):
    @described(SetAsideReply)
    def post(self, request: Request, project_id: int, set_aside_id: int) -> Response:
        """Let these votes count again. One whose slot another vote has filled is surplus."""
        decision = get_object_or_404(SetAside, annotator__project=project_id, pk=set_aside_id)
        restore_votes(lead=self.member, decision=decision)
        return Response(SetAsideReply(decision).data)
