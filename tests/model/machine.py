"""Chooses operations at random, and checks the product after each.

The product throws dice of its own, so no strategy depends on the state: a number picks among what there is.
"""

from contextlib import ExitStack
from itertools import product
from random import Random
from unittest import mock

from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.model.checks.exports import check_exports
from tests.model.checks.rules import Rules
from tests.model.checks.screens import check_screens
from tests.model.operations import LEADS_RESULTS, RESULTS, Team
from tests.model.reference.pairs import DISPUTED, NOT, PARTIAL, SIMILAR, UNSURE
from tests.model.reference.review import WRONG
from tests.model.reviewing import Reviewers
from tests.model.site import JUDGES, LEAD, LEADS, rolled_back

picks = st.sampled_from(range(60))
people = st.sampled_from(JUDGES)
topics = st.sampled_from(["storm", "fire"])
labels = st.sampled_from([SIMILAR, NOT, SIMILAR, NOT, SIMILAR, PARTIAL, UNSURE])
decisions = st.sampled_from([SIMILAR, NOT, PARTIAL])
links = st.dictionaries(picks, st.sampled_from([SIMILAR, SIMILAR, PARTIAL]), max_size=4)
rules = st.sampled_from([(2, 0), (1, 0), (2, 0), (3, 0), (1, 50)])
tones = st.sampled_from(["plain", "plain", "formal"])
reviews = st.tuples(tones, st.sampled_from([2, 5]))
settling = st.sampled_from(["as-they-are", "afresh"])
votes_rows = st.dictionaries(st.sampled_from(["kim", "lee"]), labels, min_size=1)
gold_rows = st.fixed_dictionaries({"gold": decisions})
tables = st.one_of(
    st.tuples(st.just(kind), st.dictionaries(picks, rows, min_size=1, max_size=4))
    for kind, rows in (("votes", votes_rows), ("gold", gold_rows), ("pairs", gold_rows))
)


def picked(things, pick):
    """One of them, or none if there are none."""
    things = list(things)
    return things and [things[pick % len(things)]]


class Judging(RuleBasedStateMachine):
    def __init__(self, site, screens_every):
        super().__init__()
        self.cleanup = ExitStack()
        self.cleanup.enter_context(rolled_back())
        site.notes_shown.clear()
        self.team = Team(site)
        self.model, self.six_rules = self.team.model, Rules(self.team)
        self.reviewers = Reviewers(self.team)
        self.screens_every, self.steps, self.restore_at = screens_every, 0, 0

    def teardown(self):
        self.cleanup.close()

    @initialize(
        size=st.sampled_from([5, 3, 8]),
        votes=rules,
        late_comer=st.booleans(),
        given=st.tuples(labels, labels, labels),
        earlier_work=st.lists(st.tuples(tables, settling), max_size=2),
        dice=picks,
    )
    def begin(self, size, votes, late_comer, given, earlier_work, dice):
        """With work under way: Hypothesis leaves some operations out of a sequence, and others need it."""
        # Hypothesis first tries sequences that end in zeros, which would be one operation over and over.
        assume(dice)
        # The product's own dice, as for an audit's sample, are seeded too.
        self.cleanup.enter_context(mock.patch("random._urandom", Random(dice).randbytes))
        self.team.change_rule(*votes)
        self.team.select(size)
        if late_comer:
            self.team.leave("cat")
        for table, settle in earlier_work:
            self.import_table(table=table, settle=settle)
        self.all_judge(given=given, size=1 + size // 5)

    @invariant()
    def everything_holds(self):
        self.steps += 1
        self.six_rules.check()
        self.reviewers.check()
        if self.steps % self.screens_every == 0:
            check_screens(self.team)
            check_exports(self.team)
            self.six_rules.blind()
        if self.model.archived and self.steps > self.restore_at:
            self.team.set_archived(False)

    # The queue

    @rule(person=people, size=st.sampled_from([1, 2, 6]))
    def fetch(self, person, size):
        self.team.fetch(person, size)

    @rule(person=people, given=st.lists(labels, min_size=1, max_size=4), quick=st.booleans())
    def judge(self, person, given, quick):
        for ends, label in zip(self.team.fetch(person, len(given) + 1), given, strict=False):
            self.team.vote(person, ends, label, quick=quick)

    @rule(given=st.tuples(labels, labels, labels), size=st.sampled_from([1, 2, 3]))
    def all_judge(self, given, size):
        for person, label in zip(JUDGES, given, strict=True):
            for ends in self.team.fetch(person, size)[:size]:
                self.team.vote(person, ends, label)

    @rule(pick=picks, label=labels)
    def vote_on_any_pair_shown(self, pick, label):
        for person, ends in picked(self._shown(), pick):
            self.team.vote(person, ends, label)

    @rule(pick=picks, label=labels)
    def change(self, pick, label):
        for person, ends in picked(self._voted(), pick):
            self.team.vote(person, ends, label)

    @rule(chosen=st.lists(picks, min_size=1, max_size=2))
    def undo(self, chosen):
        for person, ends in (each for pick in chosen for each in picked(self._voted(), pick)):
            self.team.vote(person, ends, None)

    @rule(pick=picks, label=st.none() | labels)
    def resend_and_arrive_out_of_order(self, pick, label):
        for sent in picked(self.team.sent_votes, pick):
            self.team.resend(*sent)
        for person, ends in picked(self._voted(), pick):
            self.team.vote(person, ends, label, overtaken=True)

    @rule(person=people, pick=picks, undone=st.booleans())
    def put_off(self, person, pick, undone):
        for ends in picked(self.team.fetch(person, 2), pick):
            self.team.put_off(person, ends)
            if undone:
                self.team.put_off(person, ends, undo=True)

    @rule(person=people, next_person=st.none() | people)
    def expire(self, person, next_person):
        self.team.expire(person)
        if next_person:
            self.team.fetch(next_person, 3)

    @rule(person=people, pick=picks)
    def propose(self, person, pick):
        self.team.propose(person, *picked(self.model.every_ends(), pick))

    def _shown(self):
        return [(person, ends) for person in JUDGES for ends in sorted(self.team.shown[person])]

    def _voted(self):
        sent = {
            (vote.author, ends) for ends, pair in self.model.pairs.items() for vote in pair.sent if vote.note
        }
        return sorted(sent)

    # Side by side

    @rule(person=people, topic=topics, chosen=links, change_votes=st.booleans())
    def link_and_finish(self, person, topic, chosen, change_votes):
        self.team.finish(person, topic, self._links(topic, chosen), change_votes=change_votes)

    @rule(order=st.permutations(JUDGES), topic=topics, chosen=st.tuples(links, links))
    def two_finish(self, order, topic, chosen):
        for person, own in zip(order, chosen, strict=False):
            self.team.finish(person, topic, self._links(topic, own))

    @rule(pick=picks, chosen=links, then=st.sampled_from(["finish", "stop", "finish"]))
    def reopen_and_choose(self, pick, chosen, then):
        for topic, person in picked(self.model.submissions or [("storm", "ann")], pick):
            self.team.reopen(person, topic)
            self.team.choose(
                person, topic, {a: {b: label} for (a, b), label in self._links(topic, chosen).items()}
            )
            if then == "finish":
                self.team.finish(person, topic)

    def _links(self, topic, chosen):
        return {picked(self.model.every_ends(topic), pick)[0]: label for pick, label in chosen.items()}

    # Results and verdicts

    @rule(person=people, pick=picks)
    def look_at_results(self, person, pick):
        self.team.look(person, *picked(RESULTS + LEADS_RESULTS * (person in LEADS), pick))

    @rule(person=people, pick=picks)
    def look_at_an_example(self, person, pick):
        for pair in picked((each for each in self.model.results() if each.outcome != DISPUTED), pick):
            self.team.show_example(person, pair.ends)

    @rule(person=st.just(LEAD) | people, pick=picks, label=decisions | st.none(), joint=st.booleans())
    def decide(self, person, pick, label, joint):
        pairs = self.model.results() * 3 + [self.model.pairs[ends] for _person, ends in self._voted()[:2]]
        for pair in picked(pairs, pick):
            self.team.decide(person, pair.ends, label, "joint" if joint else "adjudicated")

    @rule(pick=picks, given=st.lists(st.tuples(st.just(LEAD) | people, decisions), max_size=2))
    def decide_and_undo(self, pick, given):
        for pair, (person, label) in product(picked(self.model.results(), pick), given):
            self.team.decide(person, pair.ends, label, "adjudicated" if person == LEAD else "joint")
        verdicts = [
            (pair, verdict) for _ends, pair in sorted(self.model.pairs.items()) for verdict in pair.given
        ]
        for pair, verdict in picked(verdicts, pick):
            self.team.undo_verdict(pair.ends, verdict)

    # The review and the releases

    @rule(
        chosen=st.lists(picks, min_size=1, max_size=3),
        given=st.tuples(reviews, reviews),
        order=st.permutations(JUDGES),
    )
    def align_and_review(self, chosen, given, order):
        for pair in (each for pick in chosen for each in picked(self.model.results(), pick)):
            self.team.decide(LEAD, pair.ends, SIMILAR, "adjudicated")
        for person, said in zip(order, given if self.reviewers.start() else (), strict=False):
            for group in self.reviewers.fetch(person)[:2]:
                self.reviewers.answer(person, group, said)

    @rule(
        changes=st.lists(st.tuples(picks, st.sampled_from([WRONG, None]) | reviews), min_size=1, max_size=3),
        confirmed=st.booleans(),
    )
    def change_a_review_or_call_it_wrong(self, changes, confirmed):
        shown = [(person, group) for person in JUDGES for group in self.reviewers.shown[person]]
        for pick, said in changes:
            for person, group in picked(shown, pick):
                self.reviewers.answer(person, group, said)
        for pair in self.model.results() if confirmed else ():
            if pair.objections and pair.outcome == DISPUTED:
                self.team.decide(LEAD, pair.ends, SIMILAR, "adjudicated")

    @rule(person=people, expired=st.booleans(), looks=st.booleans())
    def fetch_groups(self, person, expired, looks):
        if self.reviewers.start():
            if expired:
                self.reviewers.expire()
            if looks:
                self.reviewers.look(person)
            self.reviewers.fetch(person)

    @rule(pick=picks, tone=tones, undone=st.booleans())
    def decide_a_group(self, pick, tone, undone):
        for group in picked((each for each in (self.model.groups or {}).values() if each.authors), pick):
            self.reviewers.decide(group, tone, undone=undone)

    @rule()
    def release_or_download(self):
        if self.model.releases:
            self.reviewers.download("ann")
        else:
            self.reviewers.release()

    # What brings pairs

    @rule(
        method=st.sampled_from([None, "adaptive", "svsm"]),
        size=st.sampled_from([1, 3]),
        withdraw=st.booleans(),
    )
    def select_and_refit(self, method, size, withdraw):
        if withdraw:
            self.team.withdraw()
        if method:
            self.team.rank(method)
        self.team.select(size)

    @rule(size=st.sampled_from([2, 4]))
    def audit(self, size):
        if len(self.model.results()) < len(self.model.every_ends()):
            self.team.audit(size)

    @rule(size=st.sampled_from([4, 1]), opener=st.none() | topics, abandon=st.booleans())
    def check_precision(self, size, opener, abandon):
        if not self.model.archived:
            self.team.align()
            self.team.check_precision(size)
            if opener:
                self.team.open_predictions("ann", opener)
        if abandon and self.team.check_id:
            self.all_judge([SIMILAR] * 3, 1)
            self.team.abandon_check()

    @rule(table=tables, settle=settling)
    def import_table(self, table, settle):
        kind, rows = table
        by_ends = {picked(self.model.every_ends(), pick)[0]: rows[pick] for pick in rows}
        self.team.import_table(kind, settle, by_ends)

    # Steering

    @rule(size=st.sampled_from([1, 2, 3]))
    def start_or_close_a_round(self, size):
        if self.model.round and self.model.round.is_open:
            self.team.close_round()
        else:
            self.team.start_round(size)

    @rule(person=people, only_quick=st.booleans())
    def set_aside(self, person, only_quick):
        self.team.set_aside(person, only_quick=only_quick)

    @rule(person=people, pick=picks, label=st.none() | labels)
    def set_aside_and_restore(self, person, pick, label):
        self.team.set_aside(person)
        if label:
            self.all_judge([label] * 3, 1)
        for number in picked(self.model.set_asides, pick):
            self.team.restore(number)

    @rule(votes=rules, ask_again=st.booleans())
    def change_rule(self, votes, ask_again):
        self.team.change_rule(*votes, ask_again=ask_again)

    @rule(topic=topics, chosen=st.sets(people), in_turn=st.booleans())
    def give_topic(self, topic, chosen, in_turn):
        self.team.give_topic(topic, sorted(chosen & self.model.judges), in_turn=in_turn)

    @rule(
        topic=topics,
        side=st.sampled_from([0, 1]),
        pick=picks,
        action=st.sampled_from(["split", "join", "exclude"]),
    )
    def resegment(self, topic, side, pick, action):
        segments = self.model.documents[topic][side]
        if action == "join" and len(segments) > 1:
            self.team.resegment(action, *segments[pick % (len(segments) - 1) :][:2])
        elif action == "exclude" and len(segments) > 1:
            self.team.resegment(action, *picked(segments, pick))
        else:
            for name in picked((name for name in segments if len(self.team.segments[name].text) > 15), pick):
                self.team.resegment("split", name)

    @rule(person=people)
    def leave_or_come_back(self, person):
        """One is away at a time, as whoever is away can only be refused."""
        if away := set(JUDGES) - self.model.judges:
            self.team.come_back(*away)
        else:
            self.team.leave(person)

    @rule(steps=st.sampled_from([1, 3, 5]), outbox=st.lists(st.tuples(picks, st.none() | labels), max_size=3))
    def archive_for_a_while(self, steps, outbox):
        """Browsers send what they still had."""
        self.team.set_archived(True)
        self.restore_at = self.steps + steps
        for pick, label in outbox:
            for person, ends in picked(self._shown(), pick):
                self.team.vote(person, ends, label)
