"""Verdicts, imports, and all else that a lead does to a project."""

from dataclasses import replace

from tests.model.reference.pairs import Round, SetAside, Slot, tick
from tests.model.reference.project import refuse_if


def decide(project, pair, verdict):
    is_lead = verdict.author in project.leads
    refuse_if(
        permission_denied=not is_lead and (verdict.kind != "joint" or verdict.author not in pair.votes),
        pair_retired=pair.retired,
        not_complete=not pair.is_complete,
        decided_by_lead=not is_lead and pair.verdict and pair.verdict.kind == "adjudicated",
    )
    pair.verdicts.append(verdict)
    pair.given.append(verdict)
    pair.follow_verdicts()


def undo_verdict(project, pair, verdict):
    refuse_if(
        permission_denied=verdict.author not in project.leads and verdict.author not in pair.votes,
        pair_retired=pair.retired,
        verdict_replaced=pair.verdicts[-1:] != [verdict],
    )
    pair.verdicts.pop()
    pair.follow_verdicts()


def import_table(project, kind, settle, rows):
    """`rows` has each pair's labels by annotator."""
    pairs = [project.add_pair(ends, "imported") for ends in rows]
    project.settle()
    for pair in pairs:
        if kind == "votes":
            pair.imported_votes |= rows[pair.ends]
        elif kind == "gold":
            (pair.gold,) = rows[pair.ends].values()
        if kind != "pairs" and settle == "as-they-are" and not (pair.begun or pair.audited or pair.checks):
            pair.taken_as_imported, pair.needed = True, 0


def start_round(project, size, drawn):
    """`drawn` are the pairs that the product chose."""
    unbegun = [pair for pair in project.current() if not pair.begun and not pair.is_complete]
    refuse_if(
        round_open=project.round and project.round.is_open,
        too_few_people=len(project.judges) < 2,
        too_few_pairs=len(unbegun) < size,
    )
    pairs = [pair for pair in unbegun if pair.ends in drawn]
    assert len(pairs) == len(drawn) == size, "A round is drawn from the pairs that nobody has been shown."
    project.round = Round(set(project.judges), max(pair.needed for pair in pairs))
    for pair in pairs:
        pair.round, pair.begun = project.round, True


def to_set_aside(project, person, only_quick):
    voted = [pair for pair in project.current() if person in pair.votes]
    return [pair for pair in voted if pair.votes[person].quick or not only_quick]


def set_aside(project, person, only_quick, number):
    pairs = to_set_aside(project, person, only_quick)
    finished = [] if only_quick else [project.finishers(topic).get(person) for topic in project.documents]
    refuse_if(no_votes=not pairs and not any(finished))
    decision = project.set_asides[number] = SetAside(person, list(filter(None, finished)))
    for topic in [] if only_quick else project.documents:
        if person in (first := project.first_finishers(topic)):
            readers = {(topic, reader) for reader in list(first.values())[-1].readers}
            project.saw_links |= readers - set(project.submissions)
    for submission in decision.submissions:
        submission.set_aside = True
    for pair in pairs:
        if pair.is_complete and pair.round and pair.needed > pair.round.usual_votes:
            pair.needed -= 1
        alone = [each for each in pair.verdicts if (each.author, each.kind) == (person, "joint")]
        decision.lost[pair] = (pair.votes[person], alone, len(pair.given))
        for verdict in alone:
            verdict.set_aside = True
        if pair.verdicts and pair.verdicts[-1].set_aside:
            pair.follow_verdicts()
        pair.slots.pop(person).vote.set_aside = True
        pair.exposed.add(person)
        pair.outlasted.add(decision)
        if not pair.is_complete:
            pair.reopen()


def restore(project, number):
    decision = project.set_asides.pop(number)
    for pair, (vote, verdicts, given) in decision.lost.items():
        for each in (vote, *verdicts):
            each.set_aside = False
        if pair.in_open_round and not pair.is_complete:
            pair.needed += 1
        if pair.retired or not (len(pair.votes) < pair.needed or decision in pair.outlasted):
            pair.keep(replace(vote))
            continue
        pair.slots[vote.author] = Slot(vote)
        pair.needed = max(pair.needed, len(pair.votes))
        pair.release(pair.holders[pair.needed - len(pair.votes) :])
        if len(pair.given) == given and (gone := [each for each in verdicts if each not in pair.verdicts]):
            pair.verdicts += gone
            for each in gone:
                each.time = tick()
            pair.given += gone
            pair.follow_verdicts()
    for key, submission in list(project.submissions.items()):
        if any(submission is each for each in decision.submissions):
            submission.set_aside, submission.readers = False, set()
            project.submissions[key] = project.submissions.pop(key)


def change_rule(project, votes, double_percent, ask_again):
    project.votes_needed, project.double_percent = votes, double_percent
    if project.round and project.round.is_open:
        project.round.usual_votes = project.people_needed
    for pair in project.current():
        wanted = project.wanted_for(pair.ends)
        may_reopen = ask_again and not (pair.given or pair.round or pair.taken_as_imported)
        if not pair.in_open_round and (not pair.is_complete or (may_reopen and pair.needed < wanted)):
            pair.reopen()
            pair.needed = max(wanted, len(pair.votes))
            pair.release(pair.holders[pair.needed - len(pair.votes) :])


def give_topic(project, topic, people):
    project.given_to[topic] = set(people)
    for pair in project.current():
        pair.release(
            person for person in pair.holders if person in project.judges and project.is_barred(person, pair)
        )


def resegment(project, old, new):
    for segments in (each for documents in project.documents.values() for each in documents):
        if old[0] in segments:
            place = segments.index(old[0])
            segments[place : place + len(old)] = new
    partners, waiting = set(), set()
    for pair in project.current():
        if set(pair.ends) & set(old):
            (partners if pair.begun or pair.is_complete else waiting).update(pair.ends)
            pair.release(pair.holders)
            pair.retired = True
    for topic in project.documents:
        for ends in project.every_ends(topic):
            # The documents are so short that all of one's segments are among the nearest.
            if set(ends) & set(new) and (set(ends) & (partners | waiting) or project.finishers(topic)):
                project.add_pair(ends, "manual").begun = not set(ends) & (waiting - partners)


def take_pairs(project, origins):
    """Follows a ranking, a refit or a sample, which choose their pairs for themselves."""
    for pair in project.current():
        if pair.ends not in origins:
            assert pair.is_withdrawable, f"{pair.ends} has gone, though somebody wanted it."
            del project.pairs[pair.ends]
    for ends, origin in origins.items():
        if origin in ("ranked", "audit", "check"):
            project.add_pair(ends, origin)


def set_archived(project, archived):
    if archived and not project.archived:
        project.in_hand = {(person, pair.ends) for pair in project.current() for person in pair.holders}
        project.labels_when_archived = {pair.ends: pair.labels for pair in project.current()}
    project.archived = archived
