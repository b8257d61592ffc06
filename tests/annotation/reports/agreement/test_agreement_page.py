import pytest


def test_kappa_covers_complete_pairs_and_counts_the_waiting(queued, lead, ann, ben):
    ann.judge(["similar"] * 3 + ["not"] * 7)
    ben.judge(["similar", "similar", "not", "not", "not", "not"])
    found = lead.agreement()
    assert (found["items"], found["waiting"], found["table"]) == (6, 4, [[2, 1], [0, 3]])
    assert found["kappa"] == pytest.approx((5 / 6 - 1 / 2) / (1 - 1 / 2))
    page = ann.page("agreement")
    assert "0.667" in page
    assert "Left out: 4 waiting for a vote, 0 unsure" in page


def test_both_always_saying_not_leaves_kappa_undefined_with_the_reason(queued, lead, ann, ben):
    assert "No pair has two votes yet" in lead.page("agreement")
    for person in (ann, ben):
        person.judge(["not"] * 4)
    assert lead.agreement()["kappa"] is None
    assert "Every vote has the same label" in lead.page("agreement")


def test_unsure_pairs_are_left_out_and_counted(queued, lead, ann, ben):
    ann.judge(["similar", "not", "unsure"])
    ben.judge(["similar", "not", "not"])
    found = lead.agreement()
    assert (found["items"], found["unsure"], found["kappa"]) == (2, 1, 1)


def test_rotating_annotators_get_each_two_and_alpha(queued, lead, ann, ben, cat):
    ann.judge(["similar", "not", "similar", "not"])
    ben.judge(["similar", "not"])
    cat.judge(["not", "similar"])
    found = lead.agreement()
    assert found["kappa"] is None
    assert [(two["annotators"], two["kappa"]) for two in found["pairwise"]] == [
        (["ann", "ben"], 1),
        (["ann", "cat"], -1),
    ]
    assert found["alpha"] == pytest.approx(1 - 7 * 4 / 32)
    assert "ann and cat" in lead.page("agreement")


def test_with_partial_both_scales_are_shown(queued, lead, ann, ben):
    queued.with_partial = True
    queued.save()
    ann.judge(["similar", "partial", "not"])
    ben.judge(["partial", "partial", "not"])
    found = lead.agreement()
    assert (found["kappa"], found["aligned_or_not"]["kappa"]) == (pytest.approx(0.5), 1)
    assert "Aligned or not" in lead.page("agreement")
