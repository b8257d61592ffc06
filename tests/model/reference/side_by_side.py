"""Judging a topic's two documents side by side."""

from dataclasses import dataclass, field

from tests.model.reference.pairs import NOT, POSITIVE, Vote
from tests.model.reference.project import Submission, refuse_if

WAY = "side by side"


@dataclass
class Draft:
    links: dict = field(default_factory=dict)
    decided: set = field(default_factory=set)
    is_open: bool = True


def draft_of(project, person, topic):
    return project.drafts.setdefault((topic, person), Draft())


def voted_on(project, person, topic, way):
    return [pair for pair in project.current(topic) if person in pair.votes and pair.votes[person].way == way]


def state_of(project, person, topic):
    submission = project.submissions.get((topic, person))
    if submission is None:
        return "draft"
    has_final_vote = any(pair.is_final_for(person) for pair in voted_on(project, person, topic, WAY))
    if submission.set_aside or has_final_vote or submission.finishers_seen >= project.people_needed:
        return "final"
    return "reopened" if draft_of(project, person, topic).is_open else "finished"


def links_of(project, person, topic):
    """The draft's, or else the submission's, with the votes that have changed in the queue since."""
    if state_of(project, person, topic) in ("draft", "reopened"):
        links = draft_of(project, person, topic).links
    else:
        in_queue = {pair.ends: pair.labels[person] for pair in voted_on(project, person, topic, "queue")}
        links = project.submissions[topic, person].links | in_queue
    return {ends: links[ends] for ends in project.every_ends(topic) if links.get(ends) in POSITIVE}


def choose(project, person, topic, choices):
    """`choices` has, for segments of the first document, the label of each partner."""
    draft = draft_of(project, person, topic)
    refuse_if(finished=not draft.is_open, links_seen=(topic, person) in project.saw_links)
    draft.links = {ends: label for ends, label in draft.links.items() if ends[0] not in choices}
    draft.links |= {(one, other): label for one in choices for other, label in choices[one].items()}
    draft.decided |= set(choices)


def finish(project, person, topic, change_votes):
    draft = draft_of(project, person, topic)
    if not draft.is_open:
        return
    links = links_of(project, person, topic)
    differing = {
        way: [pair for pair in voted_on(project, person, topic, way) if _contradicts(links, pair, person)]
        for way in ("queue", WAY)
    }
    refuse_if(
        finish_is_final=state_of(project, person, topic) == "final",
        links_seen=(topic, person) in project.saw_links,
        undecided=not draft.decided.issuperset(project.documents[topic][0]),
        vote_is_final=any(pair.is_final_for(person) for pair in differing["queue"]),
        contradicts_votes=differing["queue"] and not change_votes,
    )
    submission = project.submissions.setdefault((topic, person), Submission({}, set()))
    submission.links, submission.covers, draft.is_open = links, set(project.every_ends(topic)), False
    for pair in project.current(topic):
        vote = Vote(person, links.get(pair.ends, NOT), way=WAY)
        if person in pair.holders or pair in differing["queue"] + differing[WAY]:
            pair.count(vote)
        elif pair.ends in links and person not in pair.slots and not pair.has_room_for(person):
            pair.keep(vote)


def reopen(project, person, topic):
    refuse_if(
        finish_is_final=state_of(project, person, topic) == "final",
        links_seen=(topic, person) in project.saw_links,
    )
    draft = draft_of(project, person, topic)
    if not draft.is_open:
        draft.links, draft.is_open = links_of(project, person, topic), True


def _contradicts(links, pair, person):
    label = pair.labels[person]
    return links[pair.ends] != label if pair.ends in links else label in POSITIVE
