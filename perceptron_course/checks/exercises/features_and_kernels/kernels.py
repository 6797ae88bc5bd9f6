"""`gaussian`: the kernel that measures nearness."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from perceptron_course.checks import Case, Mistake, Task, Trial, same
from perceptron_course.checks.aspects import INPUT_CHANGED, twice
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips, clue

from .kernel_maps import KERNELS

AWKWARD = np.sin(np.arange(60)).reshape(12, 5)


def gaussian_cases(rng: np.random.RandomState) -> list[Case]:
    def case(A: Any, B: Any, width: float) -> Case:
        return {"A": np.array(A, float), "B": np.array(B, float), "width": width}

    A, B, width = rng.normal(0, 0.4, (4, 5)), rng.normal(0, 0.4, (6, 5)), rng.uniform(0.6, 0.8)
    A[2] = B[1] = A[0]
    return [
        case([[1, 2]], [[4, 6]], 5.0),
        case([[0, 0], [3, 4]], [[0, 0], [3, 0], [0, 4]], 3.0),
        case([[0], [1]], [[1], [3]], 1.5),
        case([[3]], [[0.5]], 1.0),
        case([[1, 2]], [[1, 1], [-1, 2]], 2.0),
        case([[1, 1], [-1, 2], [0, -6]], [[1, 2]], 2.0),
        case([[60, 0]], [[60, 1], [0, 0]], 2.0),  # close together, but far from the origin
        case(rng.normal(size=(3, 3)), rng.normal(size=(3, 3)), 2.5),
        # Multiplied out, some row's squared distance from itself comes to just below 0.
        case(AWKWARD, AWKWARD, 1.5),
        # Each is simpler than the last case in just one way, so that it can place a fault.
        case(A, B, 1.0),
        case(A[:, :1], B[:, :1], width),
        case(A[:1], B[:1], width),
        case(A, B[:4], width),
        case(A, B, width),
    ]


def _gaps(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Each row of A minus each row of B."""
    return A[:, np.newaxis] - B


def _squares(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return norm(_gaps(A, B), axis=2) ** 2


def gaussian_form(
    t: Trial,
    squares: Any = _squares,
    divisor: Any = lambda width: 2 * width**2,
    fall: Any = lambda u: np.exp(-u),
    arrange: Any = np.array,
) -> Any:
    return arrange(fall(squares(t.A, t.B) / divisor(t.width)))


GAUSSIAN_SLIPS = [
    Slip(
        "rows_paired_off",
        "it compares each row of A with one row of B. It must compare each with every one.",
        "squares",
        lambda A, B: ((A - B) ** 2).sum(axis=1),
        lambda A, B: ((A - B) ** 2).sum(axis=1, keepdims=True),
        lambda A, B: _squares(A, B).diagonal(),
    ),
    Slip(
        "axis_missing",
        "all the differences are added into one number. Each pair of rows needs its own.",
        "squares",
        lambda A, B: ((A - B) ** 2).sum(),
        lambda A, B: _squares(A, B).sum(),
    ),
    Slip(
        "features_not_added",
        "the squared differences of the features are never added up into a distance.",
        "squares",
        lambda A, B: (A - B) ** 2,
        lambda A, B: _gaps(A, B) ** 2,
        lambda A, B: (A - B.T) ** 2,
    ),
    Slip(
        "wrong_axis",
        "the squared differences are added over rows. They should be added over features.",
        "squares",
        lambda A, B: (_gaps(A, B) ** 2).sum(axis=1),
        lambda A, B: (_gaps(A, B) ** 2).sum(axis=0),
        lambda A, B: (_gaps(A, B) ** 2).sum(axis=0).T,
    ),
    Slip(
        "distance_not_squared",
        "the distance is not squared.",
        "squares",
        lambda A, B: np.sqrt(_squares(A, B)),
        lambda A, B: 2 * np.sqrt(_squares(A, B)),
        lambda A, B: abs(_gaps(A, B)).sum(axis=2),
        lambda A, B: _gaps(A, B).sum(axis=2),
        lambda A, B: 2 * _gaps(A, B).sum(axis=2),
    ),
    Slip(
        "squared_twice",
        "the distance is squared twice.",
        "squares",
        lambda A, B: _squares(A, B) ** 2,
    ),
    Slip(
        "squared_after_adding",
        "the differences are added and then squared. Each must be squared first.",
        "squares",
        lambda A, B: _gaps(A, B).sum(axis=2) ** 2,
        lambda A, B: abs(_gaps(A, B)).sum(axis=2) ** 2,
    ),
    Slip(
        "mean_for_sum",
        "it takes the mean of the squared differences, not their sum.",
        "squares",
        lambda A, B: _squares(A, B) / A.shape[1],
    ),
    Slip(
        "rows_added",
        "it measures the sum of two rows, not their difference. Look at the signs.",
        "squares",
        lambda A, B: _squares(A, -B),
    ),
    Slip(
        "one_row_squared",
        "only one of the two rows is squared. It is their difference that should be.",
        "squares",
        lambda A, B: _gaps(A, B**2).sum(axis=2),
    ),
    Slip(
        "lengths_subtracted",
        "it takes the difference of two lengths, not the length of the difference.",
        "squares",
        lambda A, B: _gaps(norm(A, axis=1), norm(B, axis=1)) ** 2,
        lambda A, B: _gaps(norm(A, axis=1) ** 2, norm(B, axis=1) ** 2),
    ),
    Slip(
        "square_multiplied_out_wrongly",
        "the squared distance is multiplied out wrongly. Look at the term that has both rows.",
        "squares",
        lambda A, B: _squares(A, B) + A @ B.T,
        lambda A, B: _squares(A, B) + 2 * A @ B.T,
    ),
    Slip(
        "lengths_along_wrong_axis",
        "the squared lengths of A's rows are added along the columns of the result.",
        "squares",
        lambda A, B: (A**2).sum(axis=1) + _squares(A, B) - (A**2).sum(axis=1, keepdims=True),
    ),
    Slip(
        "dot_product_for_distance",
        "it uses the rows' dot product, not their distance.",
        "squares",
        lambda A, B: A @ B.T,
        lambda A, B: (A @ B.T) ** 2,
    ),
    Slip(
        "feature_count_fixed",
        "it uses only the first one or two features.",
        "squares",
        lambda A, B: _squares(A[:, [0, 1]], B[:, [0, 1]]),
        lambda A, B: _squares(A[:, :1], B[:, :1]),
    ),
    Slip(
        "one_table_twice",
        "it compares a table with itself, not A with B.",
        "squares",
        lambda A, B: _squares(A, A),
        lambda A, B: _squares(B, B),
    ),
    Slip("two_missing", "the 2 is missing from the divisor.", "divisor", np.square),
    Slip(
        "width_not_squared",
        "the width is not squared.",
        "divisor",
        lambda w: 2 * w,
        lambda w: 4 * w,
        float,
    ),
    Slip(
        "two_squared", "the 2 is squared along with the width.", "divisor", lambda w: (2 * w) ** 2
    ),
    Slip(
        "brackets_missing",
        "it multiplies by a part of the divisor. Python works through / and * from left to right.",
        "divisor",
        lambda w: 2 / w**2,
        lambda w: w**2 / 2,
        lambda w: 2 / w,
    ),
    Slip(
        "width_multiplies",
        "it multiplies by the width. A wider kernel should fall more slowly.",
        "divisor",
        lambda w: 1 / w,
        lambda w: 1 / (2 * w**2),
    ),
    Slip("width_ignored", "the width plays no part.", "divisor", lambda w: 2, lambda w: 1),
    Slip(
        "minus_missing", "the minus sign is lost, so far rows get the large values.", "fall", np.exp
    ),
    Slip(
        "minus_outside", "the minus sign is outside the exponential.", "fall", lambda u: -np.exp(u)
    ),
    Slip(
        "exp_missing",
        "the exponential is missing.",
        "fall",
        np.negative,
        np.array,
        lambda u: -np.e * u,
    ),
    Slip(
        "transposed",
        "the result has a row for each row of B. It should have one for each row of A.",
        "arrange",
        np.transpose,
    ),
]

CLUES = [
    Mistake(
        "first_row_only",
        "only the first row of A is compared. See which lines are inside the loop.",
        when=lambda t: (
            same(np.atleast_2d(t.actual)[0], t.expected[0])
            and not np.atleast_2d(t.actual)[1:].any()
        ),
    ),
    Mistake(
        "equal_sizes_only",
        "it is right when A and B have the same number of rows, but they need not.",
        when=lambda t: len(t.A) != len(t.B) and np.size(t.actual) != t.expected.size,
    ),
    ROUNDED,
    clue("width_misused", "it is right for a width of 1, but not others.", lambda t: t.width == 1),
    clue(
        "features_mixed",
        "it is right for one feature, but not for several. Look at how they make one distance.",
        lambda t: t.A.shape[1] == 1,
    ),
    clue(
        "rows_mixed",
        "it is right for one row with one row, but not for more. Look at what each entry gets.",
        lambda t: t.expected.size == 1,
    ),
]


gaussian = Task(
    "gaussian",
    "gaussian_kernel",
    KERNELS,
    gaussian_cases,
    [
        INPUT_CHANGED,
        Mistake(
            "nan_for_equal_rows",
            "equal rows give nan. Rounding can take a square just below 0, where it has no root.",
            when=lambda t: (
                np.isnan(t.actual).any() and same(np.nan_to_num(t.actual, nan=1), t.expected)
            ),
        ),
        Mistake(
            "divided_outside_exp",
            "the division comes after the exponential. It belongs inside.",
            lambda t: np.exp(-_squares(t.A, t.B)) / (2 * t.width**2),
        ),
        Mistake(
            "scaled_as_density",
            "the result is scaled like a probability density. Equal rows should give exactly 1.",
            lambda t: t.expected / (t.width * np.sqrt(2 * np.pi)),
        ),
        Mistake(
            "fractions_lost",
            "the fractions are cut off, as they are in an array of integers.",
            lambda t: np.trunc(t.expected + TOLERANCE),
        ),
    ],
    probe=twice,
    diagnose=by_slips(gaussian_form, GAUSSIAN_SLIPS, clues=CLUES),
    tolerance=TOLERANCE,
    keeps_axes=True,
)
