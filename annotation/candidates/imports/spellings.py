"""One label or name, written in several ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from annotation.labels import NOT, UNSURE
from common.label_words import fold_name, meaning_of
from corpora.readers.reports import listing

NONE = "none"
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def none_is_a_gap(written: Collection[str], labels: Collection[str]) -> bool:
    """Python writes a missing vote as None, but a scale such as full, some, none means a label by it.

    `written` are the cells as they stand, and `labels` the same, folded.
    """
    others = set(labels) - {NONE}
    if all(map(_NUMBER.fullmatch, others)) or NOT in map(meaning_of, others):
        return True
    is_on_a_scale = any(meaning_of(label) or label in ("full", "some", "low", "weak") for label in others)
    return not is_on_a_scale and {cell for cell in written if cell.istitle()} == {"None"}


def none_notice(*, is_a_gap: bool) -> str:
    if is_a_gap:
        return "“None” is read as no vote. If it is a label, say what it means (--label None=LABEL)."
    return "“None” is read as a label. If it stands for no vote, say so (--label None=)."


def unified(labels: Counter[str], chosen: Mapping[str, str], notices: list[str]) -> dict[str, str]:
    """For each label, the one that it counts as: of those that mean the same, the most used."""
    names = {UNSURE: UNSURE} | {meaning_of(label) or label: label for label in chosen.values()}
    counts_as = {
        label: chosen[label] if label in chosen else names.setdefault(meaning_of(label) or label, label)
        for label, _count in labels.most_common()
    }
    if read := [f"{label} as {name}" for label, name in counts_as.items() if label not in (name, *chosen)]:
        notices.append(f"Labels are read as in imports: {listing(read, 30)}. --label overrules that.")
    return counts_as


def near_misses(what: str, names: Iterable[str]) -> list[str]:
    """Notices of names that are kept apart, though they differ only by case, spaces or punctuation."""
    alike: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(names):
        if not _NUMBER.fullmatch(name):
            # A mark between digits says something: 1-12 is not 11-2.
            marked = re.sub(r"(?<=\d)[\W_]+(?=\d)", "\0", fold_name(name))
            alike[re.sub(r"[\s!-/:-@\[-`{-~\u2010-\u2027]", "", marked) or name].append(name)
    found = [" and ".join(map(repr, group[:4])) for group in alike.values() if len(group) > 1]
    notice = f"These {what} are kept apart, but differ only by case or punctuation: {listing(found)}."
    return [notice] if found else []


def annotator_notices(names: Iterable[str]) -> list[str]:
    spelled: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(names):
        spelled[fold_name(name)].append(name)
    merged = [" and ".join(map(repr, group[:4])) for group in spelled.values() if len(group) > 1]
    notices = [f"These names are taken for one annotator: {listing(merged)}."] if merged else []
    return notices + near_misses("annotators", (group[0] for group in spelled.values()))
