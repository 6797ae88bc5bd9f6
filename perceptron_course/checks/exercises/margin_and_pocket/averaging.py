"""`average`: the averaged perceptron's line, from a log of the updates alone."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Mistake, Section, Task, Trial, same, show
from perceptron_course.checks.slips import ROUNDED, TOLERANCE


def cases(rng: np.random.RandomState) -> list[Case]:
    def case(lines: Any, made_at: Any, n_visits: int) -> Case:
        return {"lines": np.array(lines, float), "made_at": np.array(made_at), "n_visits": n_visits}

    found = [
        case([[5, 0], [-5, 5], [10, -5]], [0, 3, 4], 10),
        case([[2, 0], [-2, 4]], [0, 3], 4),
        case([[1, 2, 3]], [0], 5),
        case(np.eye(3), [0, 3, 4], 10),  # as the first, but the result is each line's share
    ]
    for shape in [(3, 3), (8, 3), (7, 4)]:
        *later, n_visits = np.cumsum(rng.randint(1, 9, shape[0])).tolist()
        found.append(case(rng.normal(size=shape), [0, *later], n_visits))
    return found


def _weighted(t: Trial, counts: Callable[[Trial], Any], by_their_sum: bool) -> bool:
    if len(t.lines) == 1:  # wrong counts may be 0 / 0 here, so it tells nothing
        return True
    weights = np.asarray(counts(t))
    total = weights @ t.lines[: len(weights)]
    return same(t.actual, total / (weights.sum() if by_their_sum else t.n_visits), TOLERANCE)


def _miscounted(name: str, says: str, *counts: Callable[[Trial], Any]) -> list[Mistake]:
    """Wrong counts for the lines, whether divided by the visits or by their own sum."""
    return [
        Mistake(name, says, when=partial(_weighted, counts=count, by_their_sum=by_their_sum))
        for count in counts
        for by_their_sum in (False, True)
    ]


def _gaps(t: Trial, *last: int) -> np.ndarray:
    """The gaps between the updates, and then any `last`."""
    return np.append(np.diff(t.made_at), last)


def _error_counts(t: Trial, pattern: str, *sizes: int) -> bool:
    """Whether the code raised such an error, and all these sizes come into it."""
    message = t.fault.message if t.fault else ""
    return bool(re.search(pattern, message)) and {*map(str, sizes)} <= {
        *re.findall(r"\d+", message)
    }


LAST_LINE = "No entry follows the last line, which is held until the visits end."
MISTAKES = [
    Mistake(
        "one_line_only",
        "it goes wrong when the log holds a single line.",
        when=lambda t: len(t.lines) == 1,
    ),
    *_miscounted(
        "lines_count_equally",
        "every line counts once, however many visits it lasted.",
        lambda t: np.ones(len(t.lines)),
    ),
    *_miscounted(
        "weighted_by_time_made",
        "a line counts by when it was made, not by how long it lasted.",
        lambda t: t.made_at,
        lambda t: t.made_at + 1,
    ),
    *_miscounted("last_line_dropped", "the last line is left out.", _gaps),
    *_miscounted(
        "counts_shifted",
        "each line counts for the gap before it was made, not for the gap after.",
        lambda t: np.append(0, _gaps(t)),
        lambda t: np.append(1, _gaps(t)),
    ),
    *_miscounted(
        "last_line_miscounted",
        "the last line counts for the wrong number of visits. The others are right.",
        lambda t: _gaps(t, 1),
        lambda t: _gaps(t, t.n_visits),
        lambda t: _gaps(t, t.n_visits - t.made_at[-1] - 1),
        lambda t: _gaps(t, t.n_visits - t.made_at[-1] + 1),
        lambda t: _gaps(t, -t.made_at[-1]),
    ),
    *_miscounted(
        "counts_out_by_one",
        "the lines' counts of visits are out by one.",
        lambda t: _gaps(t, t.n_visits - t.made_at[-1]) + 1,
        lambda t: _gaps(t, t.n_visits - t.made_at[-1]) - 1,
        lambda t: _gaps(t, t.n_visits - t.made_at[-1] - 1) + 1,
    ),
    *_miscounted(
        "lines_never_replaced",
        "each line counts until training ends, although the next line replaces it.",
        lambda t: t.n_visits - t.made_at,
    ),
    Mistake(
        "sign_flipped", "every sign is reversed, as if time ran backwards.", lambda t: -t.expected
    ),
    Mistake("not_divided", "it gives the sum, not the mean.", lambda t: t.expected * t.n_visits),
    Mistake(
        "divided_by_lines",
        "the sum is divided by the number of lines, not of visits.",
        lambda t: t.expected * t.n_visits / len(t.lines),
    ),
    Mistake(
        "divided_by_last_update",
        "it divides by the time of the last update. The visits go on after that.",
        when=lambda t: len(t.lines) == 1 or same(t.actual * t.made_at[-1], t.expected * t.n_visits),
    ),
    *(
        Mistake("divided_twice", "the sum is divided twice.", gives)
        for gives in (lambda t: t.expected / len(t.lines), lambda t: t.expected / t.n_visits)
    ),
    *(
        Mistake("divisor_out_by_one", "it divides by one visit too many or too few.", gives)
        for gives in (
            lambda t: t.expected * t.n_visits / (t.n_visits - 1),
            lambda t: t.expected * t.n_visits / (t.n_visits + 1),
        )
    ),
    *(
        Mistake("last_line_only", "only the last line counts. The others are not added in.", gives)
        for gives in (
            lambda t: t.lines[-1],
            lambda t: t.lines[-1] / t.n_visits,
            lambda t: t.lines[-1] * (1 - t.made_at[-1] / t.n_visits),
        )
    ),
    *(
        Mistake("axis_missing", "it mixes the weights and the bias into one number.", gives)
        for gives in (
            lambda t: t.expected.sum(),
            lambda t: t.expected.mean(),
            lambda t: t.lines.mean(),
        )
    ),
    Mistake(
        "counts_along_columns",
        "the counts multiply the columns of `lines`. Each belongs to a row.",
        when=lambda t: len(t.lines) > 1,
        gives=lambda t: (t.lines * _gaps(t, t.n_visits - t.made_at[-1])).sum(axis=0) / t.n_visits,
    ),
    Mistake(
        "lines_not_added_up",
        "it gives a table, with a row for each line. The rows are never added up.",
        when=lambda t: np.shape(t.actual) == t.lines.shape,
    ),
    Mistake(
        "feature_count_fixed",
        "it works only for lines of two weights and a bias.",
        when=lambda t: t.lines.shape[1] != 3,
    ),
    Mistake("bias_dropped", "the mean of the bias is left out.", lambda t: t.expected[:-1]),
    Mistake(
        "split_in_two",
        "the numbers are right, but they should come back as one array, with the bias last.",
        lambda t: [t.expected[:-1], t.expected[-1]],
    ),
    Mistake(
        "wrong_axis",
        "it gives a number for each line or visit, not for each weight.",
        when=lambda t: np.shape(t.actual) in {(len(t.lines),), (t.n_visits,)} - {t.expected.shape},
    ),
    Mistake(
        "one_count_short",
        f"there is one count fewer than there are lines. {LAST_LINE}",
        when=lambda t: _error_counts(t, "shapes|core dim", len(t.lines), len(t.lines) - 1),
    ),
    Mistake(
        "past_the_log",
        f"it looks past the end of the log. {LAST_LINE}",
        when=lambda t: _error_counts(t, f"index {len(t.lines)} is out of bounds", len(t.lines)),
    ),
    ROUNDED,
]


def diagnose(trials: list[Trial]) -> Finding | None:
    """Read off how much each line counts, if that also explains the first case."""
    first, _, _, shares = trials[:4]
    counted, held = (np.multiply(each, first.n_visits) for each in (shares.actual, shares.expected))
    if first.ok or counted.shape != held.shape:
        return None
    if not same(first.actual, shares.actual @ first.lines, TOLERANCE):
        return None
    if same(counted / counted.sum(), shares.expected, TOLERANCE):
        says = "the lines count in the right proportions, but the sum is divided wrongly."
        return Finding("divisor_wrong", says)
    if same(counted, counted.round(), TOLERANCE):
        says = f"the lines of this case count for {show(counted)} visits."
        return Finding("lines_miscounted", f"{says} They were held for {show(held)}.")
    return None


average = Task(
    "average",
    "average_line",
    Section("11-no-perfect-line", "Averaging"),
    cases,
    MISTAKES,
    diagnose=diagnose,
    tolerance=TOLERANCE,
)
