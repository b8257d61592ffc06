"""Topics that know what the caller calls their segments."""

from dataclasses import dataclass, field

from aligner.topics import Topic, topics_of
from monalign.library.records import Key, Pair
from monalign.library.texts import Texts


@dataclass(eq=False)
class PlacedTopic(Topic):
    # For each segment, what the caller calls its document, and the segment itself.
    keys: list[Key] = field(default_factory=list)
    places: list[Key] = field(default_factory=list)

    def pair(self, a: int, b: int) -> Pair:
        return {
            "topic": self.name,
            "document_a": self.keys[a],
            "a": self.places[a],
            "document_b": self.keys[b],
            "b": self.places[b],
            "text_a": self.texts[a],
            "text_b": self.texts[b],
        }


def placed_topics(texts: Texts) -> list[PlacedTopic]:
    members = texts.by_topic()
    return [
        PlacedTopic(
            **vars(topic),
            keys=[key for key, document in members[topic.name] for _ in document.segments],
            places=list(map(texts.place_of, topic.segment_names)),
        )
        for topic in topics_of(texts.documents, texts.sides, texts.language)
    ]
