"""The signs of copying: rare wording, comments, typos or code, and the solution's own text."""

import itertools
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from .overlap import Pair, covered_by, rare_at_most, rare_overlaps, runs, unusual

SOLUTION = ""  # in place of the other learner
WORD = re.compile(r"[^\W_]+")
TOKEN = re.compile(r"\.?[^\W\d]\w*|\d[\d.]*|\"[^\"\n]*\"|'[^'\n]*'|\S")
MOST_TOKENS = 2_000  # of one piece
_PROSE_RUNS, _CODE_RUN = (3, 5, 9), 7
_FEWEST_WORDS, _FEWEST_IN_COMMENTS, _FEWEST_OF_SOLUTION = 15, 8, 18
_LEAST_SHARE, _FEWEST_TOKENS = 0.5, 150


@dataclass(frozen=True)
class Sign:
    """`where` is a cell, as NOTEBOOK/CELL, or empty for the learner's work as a whole."""

    one: str
    other: str
    what: str
    where: str = ""


@dataclass
class Public:
    """What everybody could read: the handout, and the book. `names` are those in its code."""

    runs: Set[int] = frozenset()
    words: Set[str] = frozenset()
    names: Set[str] = field(default_factory=set)

    @classmethod
    def of(cls, handout: str, book: str) -> "Public":
        said = WORD.findall(f"{handout}\n{book}".casefold())
        return cls(set(runs(said, _PROSE_RUNS[0] + 1)), set(said), set(TOKEN.findall(handout)))


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold())[:MOST_TOKENS]


def in_prose(texts: Mapping[str, str], public: Public, what: str, where: str) -> Iterator[Sign]:
    said = {who: words_of(text) for who, text in texts.items()}
    fewest = _FEWEST_WORDS if where else _FEWEST_IN_COMMENTS
    covered = rare_overlaps(said, _PROSE_RUNS, public.runs)
    shares = {
        (one, other): max(mask.bit_count() / len(said[one]), back.bit_count() / len(said[other]))
        for (one, other), mask in covered.items()
        if one < other and min(mask.bit_count(), (back := covered[other, one]).bit_count()) >= 4
    }
    for one, other in unusual(shares, len(said), _LEAST_SHARE):
        if covered[one, other].bit_count() >= fewest:
            yield Sign(one, other, what, where)


def in_typos(texts: Mapping[str, str], public: Public) -> Iterator[Sign]:
    """A typo is a rare word that is one slip away from a word that others use."""
    said = {
        who: {w for w in words_of(text) if w.isalpha() and w[2:]} for who, text in texts.items()
    }
    counts, most = Counter(itertools.chain.from_iterable(said.values())), rare_at_most(len(texts))
    known = sorted({*public.words, *(word for word, count in counts.items() if count > most)})
    holders: dict[str, list[str]] = defaultdict(list)
    for who, words in sorted(said.items()):
        for word in words - public.words:
            holders[word] += [who] if 1 < counts[word] <= most else []
    shared: Counter[Pair] = Counter()
    for word in (word for word, who in holders.items() if who):
        near = process.extract(word, known, scorer=OSA.distance, score_cutoff=1, limit=None)
        # Another ending or first letter more likely makes another word.
        stems = [each for each, *_ in near if each.startswith(word[:-1]) or word.startswith(each)]
        if not stems and any(each[0] == word[0] for each, *_ in near):
            shared.update(itertools.combinations(holders[word], 2))
    return (Sign(*pair, "the same typos") for pair in unusual(shared, len(texts), 2))


def in_code(
    code: Mapping[str, Mapping[str, str]], weights: Mapping[tuple[str, str], int], public: Public
) -> Iterator[Sign]:
    """`code` is by cell and then by learner. `weights` say how much more a wrong answer tells."""
    totals: Counter[Pair] = Counter()
    heaviest: dict[Pair, tuple[int, str, int]] = {}
    for where, texts in code.items():
        tokens = {who: _tokens(text, public.names) for who, text in texts.items()}
        for (one, other), mask in rare_overlaps(tokens, [_CODE_RUN], frozenset()).items():
            weight = min(weights.get((who, where), 1) for who in (one, other))
            shorter = min(len(tokens[one]), len(tokens[other]))
            if one < other and (weight + 1) * mask.bit_count() >= shorter:
                has_odd_number = weight > 1 and _odd_numbers(tokens[one]) & {*tokens[other]}
                score = mask.bit_count() * (_FEWEST_TOKENS if has_odd_number else weight)
                totals[one, other] += score
                found = score, where, weight
                heaviest[one, other] = max(heaviest.get((one, other), found), found)
    learners = len({who for texts in code.values() for who in texts})
    for pair in unusual(totals, learners, _FEWEST_TOKENS):
        _, where, weight = heaviest[pair]
        yield Sign(*pair, "an odd wrong answer" if weight > 1 else "unusual code", where)


def _tokens(code: str, names: Set[str]) -> list[str]:
    """Names of the learner's own choosing are all alike, so renaming hides nothing."""
    return [
        "name"
        if each.isidentifier() and each not in names and not keyword.iskeyword(each)
        else each
        for each in TOKEN.findall(re.sub(r"(?<=\d)\.0*(?!\d)", "", code))[:MOST_TOKENS]
    ]


def _odd_numbers(tokens: list[str]) -> set[str]:
    return {each for each in tokens if each[0].isdigit() and len({*each} - {"0", "."}) > 2}


def from_solution(
    texts: Mapping[str, str], secret: str, public: Public, where: str
) -> Iterator[Sign]:
    """However many have it. Its stock phrases alone don't count."""
    original = words_of(secret)
    own_runs = set(runs(original, 4)) - public.runs
    for who, text in texts.items() if len(own_runs) >= _FEWEST_WORDS else []:
        said = words_of(text)
        shared = covered_by(said, 4, own_runs).bit_count()
        if shared >= max(_FEWEST_OF_SOLUTION, min(len(said), len(original)) / 3):
            yield Sign(who, SOLUTION, "the solution's own text", where)
