from collections import Counter
from dataclasses import astuple
from random import Random

from annotation.models import Pair
from annotation.reports.statistics.document_map import Ties


def test_ties_are_those_of_a_plain_count(project, lead):
    lead.upload({f"{name}.txt": f"Rain {name}.\n\nFlood {name}.\n\nWind {name}." for name in range(6)})
    lead.rank(scope="all")
    lead.select(count=60)
    chance, judged, aligned, totals = Random(1), Counter(), Counter(), Counter()
    for pair in project.pairs.select_related("a", "b"):
        outcome = chance.choice(["similar", "partial", "not", "disputed"])
        Pair.objects.filter(pk=pair.pk).update(outcome=outcome)
        document_pair = tuple(sorted((pair.a.document_id, pair.b.document_id)))
        judged[document_pair] += 1
        aligned[document_pair] += outcome in ("similar", "partial")
    order = sorted(
        judged, key=lambda document_pair: (-aligned[document_pair], -judged[document_pair], document_pair)
    )
    for document_pair in order:
        totals.update(dict.fromkeys(document_pair, aligned[document_pair]))
    assert len(order) > 10 and any(one == other for one, other in order)

    ties, best = Ties(project, project.pairs.all()), [pk for pk, _total in totals.most_common(4)]
    assert [astuple(tie) for tie in ties[:]] == [(*each, aligned[each], judged[each]) for each in order]
    assert ties.best_tied(4) == best
    assert [astuple(tie)[:2] for tie in ties.among(best)] == [
        each for each in order if set(each) <= set(best)
    ]

    none = Ties(project, project.pairs.none())
    assert (len(none), none[:], none.best_tied(4), none.among([])) == (0, [], [], [])
