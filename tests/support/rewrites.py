"""Originals and their rewrites, and a person who links them through the API."""

import json

from corpora.models import Document

TEXTS = {
    "storm": (
        [
            "A severe storm breached the sea wall at Corvane on Monday night.",
            "Engineers had warned the council about cracks in the concrete since 2019.",
            "About 300 residents were evacuated to the school, where volunteers served soup.",
            "The ferry to Ostrand remains suspended until further notice.",
        ],
        [
            "A storm broke the sea wall at Corvane on Monday.",
            "About 300 residents were evacuated to the school.",
            "Volunteers served soup at the school.",
            "Do you need help? Call us!",
        ],
    ),
    "library": (
        ["The municipal library reopens in March after its renovation.", "Overdue fines are waived."],
        ["The library reopens in March.", "You pay no fines for overdue books."],
    ),
}
# By place in the original and in the rewrite.
STORM_LINKS = {(0, 0): "similar", (2, 1): "similar", (2, 2): "similar"}


def upload_rewrites(lead, texts=TEXTS):
    rows = [
        {
            "topic": topic,
            "side": side,
            "document": f"{topic}-{side}",
            "id": f"{topic}-{side}-{n}",
            "text": text,
        }
        for topic, both in texts.items()
        for side, passages in zip(("original", "rewrite"), both, strict=True)
        for n, text in enumerate(passages)
    ]
    lead.upload({"texts.jsonl": "\n".join(map(json.dumps, rows))})
    lead.project.refresh_from_db()
    assert lead.project.sides == ["original", "rewrite"]


class Two:
    """A topic's two documents. Pairs are given by their places."""

    def __init__(self, topic="storm"):
        documents = [Document.objects.get(name=f"{topic}-{side}") for side in ("original", "rewrite")]
        self.documents = [document.pk for document in documents]
        self.first, self.second = (
            list(document.segments.in_reading_order().values_list("pk", flat=True)) for document in documents
        )

    def places(self, a, b):
        return self.first.index(min(a, b)), self.second.index(max(a, b))

    def call(self, person, name, **body):
        return person.call(f"api-{name}", *self.documents, **body)

    def work(self, person):
        return person.get("api-comparison", *self.documents).json()["work"]

    def links(self, person):
        return {self.places(link["a"], link["b"]): link["label"] for link in self.work(person)["links"]}

    def choose(self, person, links):
        """Decides every passage of the rewrite."""
        choices = [
            {
                "segment": segment,
                "partners": [
                    {"segment": self.first[a], "label": label}
                    for (a, b), label in links.items()
                    if b == place
                ],
            }
            for place, segment in enumerate(self.second)
        ]
        return self.call(person, "choices", choices=choices)

    def try_to_submit(self, person, links, **body):
        return self.call(person, "finish", revision=self.choose(person, links).json()["revision"], **body)

    def submit(self, person, links=STORM_LINKS, **body):
        response = self.try_to_submit(person, links, **body)
        assert response.status_code == 200, response.text
        return response.json()

    def propose(self, person, a, b):
        return person.call("api-proposed-pairs", a=self.second[b], b=self.first[a])
