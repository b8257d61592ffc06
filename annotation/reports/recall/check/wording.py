"""A check's result as sentences to quote. They are in English, as the datasheet is."""

from aligner.recall_check.estimates import BOUND_LEVEL, INTERVAL_LEVEL, Measure
from annotation.reports.recall.check.findings import Recall, WithLinks
from common.wording import counted, percent_down, percent_up


def sentences_of(result: Recall) -> list[str]:
    sample = f"{counted(result.passages, 'random passage')} against {counted(result.pairs, 'candidate')}"
    said = [
        f"Reading {sample} gave {counted(result.hits, 'further alignment')}.",
        f"The recall of the {counted(result.verified, 'verified alignment')} is {in_words(result.recall)}.",
        *(_with_links(result.with_links) if result.with_links else []),
        "Recall is relative to what the checker would find and the judges would accept.",
    ]
    if result.known_shown:
        known = counted(result.known_shown, "known alignment")
        said.append(
            f"The checker kept {result.known_kept:,} of the {known} that stood unmarked in the lists."
        )
    return said + _reservations(result)


def _with_links(found: WithLinks) -> list[str]:
    links = f"the {counted(found.links, 'automatic link')} of version {found.version}"
    said = [
        f"Of {links} together with the {counted(found.verified, 'alignment')} verified before the check, the "
        f"recall is {in_words(found.recall)}."
    ]
    if found.f1:
        said.append(f"Their F1 is {in_words(found.f1)}.")
        said.append("F1 takes the precision of all these links, with the verified ones counted as right.")
    if found.left_out:
        further = counted(found.left_out, "further link")
        said.append(f"That leaves out topics with {further}, where too few people could check blind.")
    return said


def _reservations(result: Recall) -> list[str]:
    counts = {
        "Kept pairs that are disputed or have gone count as missed": result.doubtful,
        "Passages that were read by someone who had screened them": result.read_by_screener,
        "Further passages that were resegmented or deleted before they were read": result.gone,
    }
    said = [f"{what}: {count:,}." for what, count in counts.items() if count]
    if result.outdated:
        said.append("The documents changed after the draw, and the check says nothing of the new segments.")
    return said


def in_words(share: Measure) -> str:
    if share.exact:
        return f"{percent_down(share.value)}, as every undecided pair was read"
    bound = f"at least {percent_down(share.low)} with {BOUND_LEVEL:.0%} confidence"
    if share.bound_only:
        return f"{bound} (the sample allows no estimate beside this bound)"
    interval = f"{INTERVAL_LEVEL:.0%} interval {percent_down(share.low)} to {percent_up(share.high)}"
    return f"estimated at {percent_down(share.value)} ({interval}), and so {bound}"
