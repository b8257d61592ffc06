"""How the joint verdicts came about."""

from annotation.core.verdict_history import verdicts_in_force
from annotation.exports.contents import Contents
from annotation.exports.sections.section import Section
from annotation.models import SettledBy


def joint_verdicts(contents: Contents) -> Section:
    in_force = verdicts_in_force(contents.results.filter(settled_by=SettledBy.JOINT).values("pk"))
    confirmed = sum(of_pair[-1].confirmed for of_pair in in_force.values())
    by_one = len(in_force) - confirmed
    sentence = (
        f"Of the joint decisions, each annotator confirmed {confirmed:,}, "
        f"and one person entered {by_one:,} for all who had voted."
    )
    sentences = [sentence] if in_force else []
    data = {"joint_verdicts": {"confirmed_by_each": confirmed, "entered_by_one": by_one}}
    return Section(blocks=sentences, data=data, sentences=sentences)
