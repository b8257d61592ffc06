from django.db import connection

from annotation.judging.progress import why_empty
from annotation.models import Annotator


def test_the_last_held_pairs_may_be_voted_on_while_someone_is_told_to_wait(queued, ann, ben, cat):
    batches, voted = {person: person.batch() for person in (ann, ben)}, []
    assert cat.reserve()["empty"]["code"] == "held_by_others"

    def vote_first(execute, sql, *rest):
        if "MIN(" in sql and "expires_at" in sql and not voted:
            voted.append(True)
            for person, pairs in batches.items():
                for pair in pairs:
                    person.vote(pair, "not")
        return execute(sql, *rest)

    annotator = Annotator.objects.of(cat.member)
    with connection.execute_wrapper(vote_first):
        assert why_empty(annotator)["code"] == "finished"
    assert voted


def test_a_batch_leaves_out_the_progress_only_when_asked_to(queued, ann):
    counted, plain = ann.reserve(5), ann.call("api-queue", count=5, progress=False).json()
    assert counted["progress"] == {"judged": 0, "left": 30}
    assert plain == counted | {"progress": None}
