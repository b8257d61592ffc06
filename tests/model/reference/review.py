"""A review of all verified groups by two people, with one choice and one rating, and the releases."""

from dataclasses import dataclass, field
from statistics import fmean

from tests.model.reference.pairs import DISPUTED, POSITIVE, Objection, tick
from tests.model.reference.project import refuse_if

WRONG, REVIEWERS = "wrong", 2


@dataclass(eq=False)
class Group:
    links: frozenset
    topic: str
    outdated: bool = False
    # By person: their tone and rating, or WRONG; and when they gave it.
    answers: dict = field(default_factory=dict)
    times: dict = field(default_factory=dict)
    # Everyone who has ever given it values.
    authors: set = field(default_factory=set)
    holders: set = field(default_factory=set)
    # Who has fetched its answers since it last became complete; and who has seen another's in any other way.
    readers: set = field(default_factory=set)
    final: set = field(default_factory=set)
    excluded: set = field(default_factory=set)
    verdicts: list = field(default_factory=list)

    @property
    def values(self):
        return {person: said for person, said in self.answers.items() if said != WRONG}

    @property
    def is_complete(self):
        return len(self.values) >= REVIEWERS

    @property
    def settled(self):
        tones = {tone for tone, _rating in self.values.values()}
        agreed = (
            {"tone": self.verdicts[-1]} if self.verdicts else {"tone": tones.pop()} if len(tones) == 1 else {}
        )
        return agreed | {"meaning": fmean(rating for _tone, rating in self.values.values())}

    def show_to(self, person):
        (self.final if person in self.answers else self.excluded).add(person)
        self.holders.discard(person)


def todays_links(project):
    parts = []
    for pair in project.results():
        if pair.outcome in POSITIVE:
            touching = [part for part in parts if any(set(ends) & set(pair.ends) for ends in part)]
            parts = [part for part in parts if part not in touching] + [
                frozenset({pair.ends}).union(*touching)
            ]
    return parts


def _is_pending(pair):
    return bool(pair.objections) and not pair.retired and pair.outcome in (None, DISPUTED)


def follow(project):
    """After every operation. An objection changes the links, so this goes round until nothing moves."""
    while project.groups is not None:
        today = todays_links(project)
        for links in today:
            project.groups.setdefault(links, Group(links, project.pairs[min(links)].topic))
        for group in project.groups.values():
            group.outdated = group.links not in today
            group.holders &= group.holders if project.archived else project.judges
        if not any([_follow_objections(project, group) for group in project.groups.values()]):  # noqa: C419
            return


def _follow_objections(project, group):
    pairs = [project.pairs[ends] for ends in group.links]
    for person in [] if group.outdated else [name for name, said in group.answers.items() if said == WRONG]:
        own = Objection(group, person, group.times[person])
        if own in pairs[0].objections:
            del group.answers[person]
            group.final.discard(person)
        else:
            for pair in pairs:
                pair.objections.append(own)
        return True
    return False


def open_to(project, person):
    """Whoever holds them."""
    in_question = {segment for pair in project.pairs.values() if _is_pending(pair) for segment in pair.ends}
    return [
        group
        for group in project.groups.values()
        if not (
            group.outdated or group.is_complete or in_question & {end for ends in group.links for end in ends}
        )
        and person not in group.answers.keys() | group.excluded
        and person in (project.given_to.get(group.topic) or [person])
    ]


def fetch(project, person):
    project.look_at_results(person)
    offered = [] if project.archived else open_to(project, person)
    batch = [each for each in offered if len(each.answers) + len(each.holders - {person}) < REVIEWERS]
    for group in batch:
        group.holders.add(person)
    return batch


def answer(project, person, group, said):
    """None takes the answer back."""
    has_seen = person in group.readers | group.final
    has_answered = person in group.answers
    refuse_if(
        excluded=person in group.excluded or (has_seen and not has_answered),
        answer_is_final=has_seen and has_answered,
    )
    was_complete, taken_back = group.is_complete, Objection(group, person, group.times.get(person))
    if group.answers.pop(person, None) == WRONG:
        for pair in project.pairs.values():
            pair.objections = [each for each in pair.objections if each != taken_back]
    if said:
        group.answers[person], group.times[person] = said, tick()
        group.authors |= {person} if said != WRONG else set()
    (group.holders.discard if said else group.holders.add)(person)
    if was_complete and not group.is_complete:
        for reader in group.readers:
            if group.authors - {reader}:
                group.show_to(reader)
        group.readers = set()


def look(project, person):
    project.look_at_results(person)
    for group in (project.groups or {}).values():
        group.readers |= {person} if group.is_complete else set()


def decide(project, group, tone):
    """By the lead who doesn't judge."""
    refuse_if(not_complete=not group.is_complete, group_outdated=group.outdated)
    group.verdicts += [tone] if group.verdicts[-1:] != [tone] else []
    group.final |= group.answers.keys()


@dataclass
class Release:
    pairs: list
    groups: list
    alignments: set


def release(project):
    aligned = {pair.ends for pair in project.results() if pair.outcome in POSITIVE}
    refuse_if(no_alignments=not aligned)
    complete = [group for group in (project.groups or {}).values() if group.is_complete]
    project.releases.append(Release(project.results(), complete, aligned))


def download(project, person, made):
    """Its files also hold what was complete then, and is open now."""
    look(project, person)
    for pair in made.pairs:
        if not pair.is_complete:
            pair.exposed.add(person)
            pair.release({person} & set(pair.holders))
    for group in made.groups:
        if not group.is_complete:
            group.show_to(person)
