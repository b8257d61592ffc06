"""Judging in the queue."""

from tests.model.reference.project import refuse_if


def renew(project, person):
    """Asking for pairs renews one's own reservations, and ends the others' that have expired."""
    for pair in project.current():
        if person in pair.slots:
            pair.slots[person].expired = False
        pair.release(holder for holder in pair.holders if pair.slots[holder].expired)
    project.settle()


def expire(project, person):
    for pair in project.held_by(person):
        pair.slots[person].expired = True


def put_off(pair, person, undo):
    if person in pair.holders:
        pair.slots[person].put_off = not undo


def cast(project, pair, vote):
    person, before = vote.author, pair.votes.get(vote.author)
    if project.archived and vote.label and (person, pair.ends) not in project.in_hand:
        return pair.keep(vote)
    if vote.overtaken:
        return pair.sent.append(vote) if person in pair.slots else pair.keep(vote)
    if before:
        refuse_if(
            pair_retired=pair.retired,
            judged_side_by_side=before.way == "side by side",
            vote_is_final=pair.is_final_for(person),
        )
    if person in pair.slots or (vote.label and pair.has_room_for(person)):
        return pair.count(vote)
    return pair.keep(vote)


def propose(project, person, ends):
    own = [each for (_topic, author), each in project.submissions.items() if author == person]
    refuse_if(finished=any(ends in each.covers for each in own))
    project.add_pair(ends, "manual").begun = True
