from tests.support.scripts import Script


def test_document_pairs_are_listed_as_they_are_begun(queued, ann, ben):
    api = Script(ann)
    assert api("GET", "side-by-side/")["count"] == 0
    one, other = api.listed("side-by-side/next/", "documents")[0]
    segment = queued.segments.filter(document=one).first().pk
    api("POST", f"side-by-side/{one}/{other}/choices/", choices=[{"segment": segment, "partners": []}])
    begun = {"documents": [one, other], "finishers": [], "own": "draft"}
    assert api("GET", "side-by-side/")["results"] == [begun]
    assert Script(ben).listed("side-by-side/", "own") == ["not_begun"]
    assert api.listed(f"side-by-side/?document={one}", "own") == ["draft", "not_begun", "not_begun"]


def test_the_nearest_segments_are_the_pages_and_show_ones_own_proposals(queued, ann, ben):
    api, segment = Script(ann), queued.segments.order_by("pk")[1].pk
    ids = api.listed(f"segments/{segment}/nearest/", "id")
    assert ids == [hit["segment"].pk for hit in ann.get("passage", segment).context["hits"]] != []
    api("POST", "proposed-pairs/", a=segment, b=ids[1])
    assert api.listed(f"segments/{segment}/nearest/?limit=3", "proposed") == [False, True, False]
    assert not any(Script(ben).listed(f"segments/{segment}/nearest/", "proposed"))
