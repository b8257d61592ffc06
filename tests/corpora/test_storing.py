from corpora.text.terms import analyzer_for


def test_a_segments_content_words_are_its_terms(project, lead):
    texts = [
        "The river's 1,200.5 m\u00a0wall - (fell), 3, 4",
        "今天下雨 雨\u3000NHKのカメラ",
        "soft\u00adware \u0301e \u200dx",
        "?",
    ]
    lead.upload({f"{number}.txt": f"Flood {text}" for number, text in enumerate(texts)})
    counts = dict(project.segments.values_list("text", "content_words"))
    assert len(counts) == len(texts)
    assert counts == {text: len(analyzer_for("en").terms(text)) for text in counts}
