"""Checks of precision, and who may judge their pairs."""

from tests.model.reference.project import refuse_if


def is_under_way(project):
    return any(not pair.is_complete and not pair.retired for pair in project.sampled_links)


def open_predictions(project, person, topic):
    project.opened.add((person, topic))
    project.look_at_results(person)
    bar_openers(project)


def bar_openers(project):
    for pair in project.pairs.values():
        if pair.checks:
            pair.barred |= {person for person, topic in project.opened if topic == pair.topic}
            pair.release(pair.barred & set(pair.holders))


def abandon(project, number):
    refuse_if(not_under_way=not is_under_way(project))
    project.sampled_links = []
    for pair in list(project.pairs.values()):
        if number in pair.checks:
            pair.checks.remove(number)
            pair.barred = pair.barred if pair.checks else set()
        if pair.origin == "check" and pair.is_withdrawable and not pair.retired:
            del project.pairs[pair.ends]
