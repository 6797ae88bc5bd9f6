"""`precision`: how far each class's predictions can be trusted."""

from functools import partial
from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Mistake, Task, Trial, same
from perceptron_course.checks.mistakes import recognise
from perceptron_course.checks.slips import ROUNDED, TOLERANCE

from .counting import CONFUSION


def precision_cases(rng: np.random.RandomState) -> list[Case]:
    by_hand = [
        [[3, 2], [1, 4]],
        [[4, 0, 1], [1, 0, 2], [0, 0, 1]],  # class 1 is never predicted
        [[1, 2, 0], [0, 0, 0], [0, 1, 2]],  # class 1 is predicted, but has no examples
        [[0, 3, 1, 0], [0, 2, 0, 0], [0, 2, 3, 0], [0, 0, 0, 0]],  # and class 3 never appears
    ]
    return [{"counts": np.array(counts)} for counts in [*by_hand, rng.randint(1, 30, (5, 5))]]


def _ratio(name: str, says: str, *ratios: Any) -> list[Mistake]:
    """A wrong ratio, whatever the code does where it would divide by 0."""

    def matches(t: Trial, ratio: Any) -> bool:
        wrong = ratio(t)
        defined = np.isfinite(wrong) & t.counts.any(axis=0)
        actual = np.asarray(t.actual)
        return actual.shape == wrong.shape and np.allclose(actual[defined], wrong[defined])

    return [Mistake(name, says, when=partial(matches, ratio=ratio)) for ratio in ratios]


def _whole(t: Trial, values: np.ndarray) -> bool:
    """Whether these are counts: whole numbers, apart from any 0 / 0, and not all 0."""
    finite = values[np.isfinite(values)]
    return (
        values.shape == t.expected.shape
        and bool(finite.any())
        and np.allclose(finite, finite.round())
    )


RATIOS = [
    *_ratio(
        "recall_for_precision",
        "it divides by the examples that truly are of the class, which gives the recall.",
        lambda t: t.counts.diagonal() / t.counts.sum(axis=1),
    ),
    *_ratio(
        "axis_missing",
        "it divides by all the examples, not by those that were predicted as the class.",
        lambda t: t.counts.diagonal() / t.counts.sum(),
    ),
    *_ratio(
        "not_divided",
        "it gives the number of right predictions, not their share.",
        lambda t: t.counts.diagonal(),
    ),
    *_ratio("upside_down", "the ratio is upside down.", lambda t: 1 / t.expected),
    *_ratio("share_of_mistakes", "it gives the share that is wrong.", lambda t: 1 - t.expected),
    *_ratio("percentages", "it gives percentages, not shares.", lambda t: 100 * t.expected),
    *_ratio(
        "fractions_lost",
        "the fractions are cut off, as by `//` or by storing them in an array of integers.",
        lambda t: np.floor(t.expected),
    ),
    *_ratio(
        "right_ones_counted_twice",
        "the right predictions are counted twice in what it divides by.",
        lambda t: t.expected / (1 + t.expected),
    ),
    *_ratio(
        "right_ones_left_out",
        "it divides by the wrong predictions alone. The right ones count too.",
        lambda t: t.expected / (1 - t.expected),
    ),
    *_ratio(
        "divisor_padded",
        "something is added to every divisor, which changes the classes that were fine.",
        *(
            partial(lambda t, pad: t.counts.diagonal() / (t.counts.sum(axis=0) + pad), pad=pad)
            for pad in (1, 0.1, 0.01, 0.001, 0.0001)
        ),
    ),
    *_ratio(
        "mean_for_sum",
        "it divides by the mean of a column, not by its total.",
        lambda t: t.expected * len(t.counts),
    ),
]
BY_SITUATION = [
    Mistake(
        "never_predicted",
        "it goes wrong for a class that was never predicted, which should get 0.",
        when=lambda t: not t.counts.any(axis=0).all(),
    ),
    Mistake(
        "never_right",
        "it goes wrong for a class that has no right predictions, which should get 0.",
        when=lambda t: (
            np.shape(t.actual) == t.expected.shape
            and same(np.where(t.expected, t.actual, 0), t.expected, TOLERANCE)
        ),
    ),
    Mistake(
        "whole_matrix_divided",
        "it gives a table, where one share for each class is wanted.",
        when=lambda t: np.shape(t.actual) == t.counts.shape,
    ),
    Mistake(
        "collapsed_to_one_number",
        "it gives one number, where each class needs its own.",
        when=lambda t: isinstance(t.actual, int | float) or np.shape(t.actual) == (1,),
    ),
]
LOOSE = [
    ROUNDED,
    Mistake(
        "numerator_wrong",
        "it divides by the right totals, but doesn't start from each class's right predictions.",
        when=lambda t: (
            np.any(np.mod(t.actual, 1) > 0) and _whole(t, t.actual * t.counts.sum(axis=0))
        ),
    ),
    Mistake(
        "divisor_wrong",
        "it counts the right predictions, but divides them by the wrong totals.",
        when=lambda t: _whole(t, t.counts.diagonal() / t.actual),
    ),
]


def diagnose(trials: list[Trial]) -> Finding | None:
    """A small case can fit a wrong ratio by luck, so the large one must be wrong too."""
    if trials[-1].ok:
        return None
    return recognise([*RATIOS, *LOOSE], trials, TOLERANCE)


precision = Task(
    "precision",
    "precision",
    CONFUSION,
    precision_cases,
    BY_SITUATION,
    diagnose=diagnose,
    tolerance=TOLERANCE,
)
