"""The six rules that always hold, checked against what is stored and what the lead's table of pairs says."""

from annotation.models import Assignment, Pair, Verdict, Vote
from tests.model.site import JUDGES, LEAD, OUTSIDER, ends_of, in_order

_OF_THE_PAIR = ("pair__a__document__side", "pair__a__name", "pair__b__name")


class Rules:
    def __init__(self, team):
        self.team, self.site, self.model = team, team.site, team.model
        self._stored, self._routes_tried = set(), 0

    def check(self):
        self.exact()
        self.honest()
        self.kept()
        self.independent()
        self.private()
        self.blind()

    def blind(self):
        """Of those who judge, only a note's author has it, until it comes with a complete pair's result."""
        pairs = self.model.pairs.values()
        for person in JUDGES:
            own = {vote.note for pair in pairs for vote in pair.sent if vote.author == person}
            seen = [pair for pair in pairs if pair.is_complete and person in pair.exposed]
            assert self.site.notes_shown.pop(person, set()) <= own | {
                vote.note for pair in seen for vote in pair.sent
            }

    def independent(self):
        """Nobody holds a pair whose votes they may know, and archiving leaves the votes as they were."""
        for pair in self.model.current():
            assert not pair.exposed & set(pair.holders), pair.ends
            for person in JUDGES if self.model.archived else ():
                if (person, pair.ends) not in self.model.in_hand:
                    before = self.model.labels_when_archived.get(pair.ends, {})
                    assert before.get(person) in (None, pair.labels.get(person)), pair.ends

    def kept(self):
        """Votes, verdicts and segments are only ever added, and what was acknowledged is there once."""
        votes = list(Vote.objects.values_list("note", "author__name", "label", "pk", "pair"))
        stored = {
            *votes,
            *Verdict.objects.values_list("reason", "author__name", "label", "pk", "pair", "kind"),
        }
        stored |= set(self.site.project.segments.values_list("pk", "name", "text"))
        assert self._stored <= stored
        self._stored = stored
        sent = [vote for pair in self.model.pairs.values() for vote in pair.sent if vote.note]
        assert sorted(vote[:3] for vote in votes if vote[0]) == sorted(
            (vote.note, vote.author, vote.label or "") for vote in sent
        )

    def exact(self):
        """Each pair is stored once, and has no more slots than it needs votes, each another person's."""
        rows = list(Pair.objects.values_list("a", "b"))
        assert len(set(map(frozenset, rows))) == len(rows) == len(self.model.current())
        slots = Assignment.objects.values_list(*_OF_THE_PAIR, "annotator__name", "vote__label")
        stored = [(in_order(side, a, b), person, label or "") for side, a, b, person, label in slots]
        pairs = self.model.pairs.values()
        assert sorted(stored) == sorted(
            (pair.ends, person, pair.labels.get(person, "")) for pair in pairs for person in pair.slots
        )
        assert all(len(pair.slots) <= pair.needed for pair in pairs)

    def honest(self):
        """A pair has an outcome only once it has been judged, and says how it came by it."""
        table = {
            ends_of(row): (
                row["votes_needed"],
                (row["outcome"], row["settled_by"]),
                {vote["annotator"]: vote["label"] for vote in row["votes"] or ()},
            )
            for row in self.site.rows(LEAD, "api-pairs")
        }
        assert table == {
            pair.ends: (pair.needed, pair.result, pair.labels if pair.is_complete else {})
            for pair in self.model.current()
        }

    def private(self):
        """To a stranger and to someone who has left, the project does not exist. The routes take turns."""
        routes = ("api-overview", "api-history", "api-results", "api-votes", "api-pairs", "api-exports")
        self._routes_tried += 1
        for person in (OUTSIDER, *sorted(set(JUDGES) - self.model.judges)):
            assert (
                self.site.request(person, "get", routes[self._routes_tried % len(routes)]).status_code == 404
            )
