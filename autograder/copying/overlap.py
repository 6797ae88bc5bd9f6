"""How much of two texts lies in runs of words that few others have."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set

import numpy as np

Pair = tuple[str, str]
_LARGEST_RING = 6  # what more learners than this have in common is no longer rare
_ENOUGH_TO_COMPARE = 20  # learners


def runs(tokens: Sequence[Hashable], length: int) -> Iterator[int]:
    return map(hash, zip(*(tokens[at:] for at in range(length))))


def rare_at_most(learners: int) -> int:
    return min(_LARGEST_RING, max(2, learners // 3))


def rare_overlaps(
    texts: Mapping[str, Sequence[Hashable]], lengths: Sequence[int], public: Set[int]
) -> dict[Pair, int]:
    """For (one, other), a mask of the positions in one's text that lie in a rare, shared run."""
    covered: dict[Pair, int] = defaultdict(int)
    most, shortest = rare_at_most(len(texts)), min(lengths)
    # Words that a public run covers count for nothing, even inside a longer run that is rare.
    theirs = {who: ~covered_by(tokens, shortest + 1, public) for who, tokens in texts.items()}
    for length in lengths:
        holders: dict[int, dict[str, int]] = defaultdict(dict)
        for who, tokens in texts.items():
            for at, run in enumerate(runs(tokens, length)):
                holders[run][who] = at
        for places in holders.values():
            if 1 < len(places) <= most:
                for (one, at), (other, _) in itertools.permutations(places.items(), 2):
                    covered[one, other] |= (2**length - 1) << at & theirs[one]
    return covered


def covered_by(tokens: Sequence[Hashable], length: int, known: Set[int]) -> int:
    mask = 0
    for at, run in enumerate(runs(tokens, length)):
        if run in known:
            mask |= (2**length - 1) << at
    return mask


def unusual(scores: Mapping[Pair, float], learners: int, floor: float) -> set[Pair]:
    """The pairs that stand out from how like someone else most of this class are."""
    best: dict[str, float] = defaultdict(float)
    for pair, score in scores.items():
        for who in pair:
            best[who] = max(best[who], score)
    if learners >= _ENOUGH_TO_COMPARE:
        low, high = np.percentile([*best.values(), *[0] * (learners - len(best))], [25, 70])
        floor = max(floor, high + 2.5 * (high - low))
    return {pair for pair, score in scores.items() if score >= floor}
