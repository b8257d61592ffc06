"""Small judged corpora, with exactly the pairs that a test names."""

import json

from annotation.models import Pair


def upload_segments(lead, documents, **columns):
    """`documents` has the texts of each (topic, side, name); their segments are named NAME1, NAME2..."""
    rows = [
        {"topic": topic, "side": side, "document": name, "id": f"{name}{number}", "text": text, **columns}
        for (topic, side, name), texts in documents.items()
        for number, text in enumerate(texts, 1)
    ]
    content = "\n".join(json.dumps(row) for row in rows)
    lead.upload({"corpus.jsonl": content}, encoding="utf-8")
    lead.project.refresh_from_db()
    return content


def queue_pair(project, one, other):
    a, b = project.segments.filter(name__in=(one, other)).order_by("pk")
    return Pair.objects.create(project=project, topic=a.document.topic, a=a, b=b, position=0).pk


def judge(people, labels, **fields):
    """`labels` has, by two segment ids, one label that all give, or a label for each person."""
    pairs = {}
    for ends, given in labels.items():
        pairs[ends] = queue_pair(people[0].project, *ends.split())
        for person, label in zip(
            people, [given] * len(people) if isinstance(given, str) else given, strict=False
        ):
            person.vote(pairs[ends], label, **fields)
    return pairs


def ids_of(project, ends):
    """The ids of two segments, named as `o1 s2`."""
    return tuple(project.segments.filter(name__in=ends.split()).order_by("pk").values_list("pk", flat=True))
