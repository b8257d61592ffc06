from jobs.running import run_ready_jobs


def test_offers_are_stored_before_any_pair_is_complete(queued, lead):
    assert lead.get("recall").context["estimate"] is None
    run_ready_jobs()
    assert lead.get("recall").context["estimate"].figures["estimate"] is None
