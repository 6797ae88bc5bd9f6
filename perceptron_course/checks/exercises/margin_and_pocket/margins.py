"""`margin`: how far the worst row is on its own side of a line."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from perceptron_course.checks import Case, Mistake, Task, Trial
from perceptron_course.checks.aspects import INPUT_CHANGED, integers_in, twice
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips, clue
from perceptron_course.models import margin as book

from .radii import MEASURES, picking


def line_cases(rng: np.random.RandomState) -> list[Case]:
    """Lines that separate the rows, lines that get rows wrong, and one that touches a row."""

    def case(X: Any, y: Any, w: Any, b: float) -> Case:
        return {"X": np.array(X, float), "y": np.array(y), "w": np.array(w, float), "b": b}

    found = [
        case([[5], [-2], [7]], [1, 0, 1], [3], -4.0),
        case([[2, 1], [-2, 1]], [1, 0], [2, -1], 2.0),
        case([[-2], [1], [2], [4]], [0, 0, 1, 0], [4], -3.0),
        case([[-2], [0], [2]], [1, 0, 1], [4], -3.0),  # this time the wrong row is of class 1
        case([[1], [2]], [0, 1], [4], -3.0),
        case([[1], [-2]], [1, 0], [0.6], 0.8),
        case([[0], [-1]], [1, 0], [4], 0.0),  # 0 in any order of working
        case([[3], [1]], [0, 1], [0.25], -0.375),  # every row is wrong, and (w, b) is short
        case([[1], [2]], [0, 1], [4], -4 - 2**-9),  # a very narrow margin, made by the bias
        case([[20_000], [-30_000]], [1, 0], [1], 0.0),  # a very wide one
        case([[2, 1], [-1, 4]], [1, 0], [1.5, -0.5], 0.25),
    ]
    found.append({**found[-1], "X": found[-1]["X"].astype(int)})

    def drawn(w: np.ndarray, b: float, worst: int, lowest: float) -> Case:
        y, z = np.array([1, 0, 0, 1, 0]), rng.uniform(3, 6, 5)
        z[worst] = lowest * rng.uniform(0.5, 1)
        X = rng.normal(0, 2, (len(y), len(w)))
        return case(X + np.outer((2 * y - 1) * z - X @ w - b, w / (w @ w)), y, w, b)

    # A length of 1 and a bias of 0 each come with either class and either side as the worst,
    # so that only a mistake in the length or the bias is right on both.
    unit = rng.normal(size=4)
    unit /= norm(unit)
    return [
        *found,
        drawn(unit[:-1], unit[-1], 1, 2),
        drawn(unit[1:], unit[0], 3, -2),
        drawn(rng.normal(size=3), 0.0, 0, 2),
        drawn(rng.normal(size=3), 0.0, 4, -2),
        drawn(rng.normal(size=4) / 8, rng.normal() / 8, 3, 2),
        drawn(rng.normal(size=5), rng.normal(), 2, 2),
    ]


def margin_form(
    t: Trial,
    sign: Any = lambda y: 2 * y - 1,
    signed: Any = lambda s, product, b: s * (product + b),
    pick: Any = np.min,
    length: Any = lambda w, b: norm([*w, b]),
) -> Any:
    return pick(signed(sign(t.y), t.X @ t.w, t.b) / length(t.w, t.b))


MARGIN_SLIPS = [
    Slip("labels_not_signed", "it multiplies by labels of 0 and 1, not −1 and +1.", "sign", abs),
    Slip(
        "labels_ignored",
        "it ignores the labels, so class 0 has the wrong sign.",
        "sign",
        np.ones_like,
    ),
    Slip(
        "labels_swapped",
        "class 0 is given +1 and class 1 is given −1.",
        "sign",
        lambda y: 1 - 2 * y,
    ),
    Slip(
        "signed_labels_wrong",
        "the signed labels don't come out as −1 for class 0 and +1 for class 1.",
        "sign",
        lambda y: 2 * y + 1,
        lambda y: y - 1,
        lambda y: 2 * (y - 1),
        lambda y: 2 * y,
        lambda y: y - 0.5,
    ),
    Slip(
        "labels_as_column",
        "shapes (n, 1) and (n,) are multiplied, which pairs every label with every row.",
        "sign",
        lambda y: (2 * y - 1)[:, np.newaxis],
    ),
    Slip("bias_missing", "the net input lacks the bias.", "signed", lambda s, p, b: s * p),
    Slip("bias_subtracted", "the bias is subtracted.", "signed", lambda s, p, b: s * (p - b)),
    Slip(
        "bias_not_signed",
        "the signed label multiplies only a part of the net input. It misses the bias.",
        "signed",
        lambda s, p, b: s * p + b,
    ),
    Slip(
        "side_ignored",
        "it takes a distance without its sign. A row on the wrong side must count as negative.",
        "signed",
        lambda s, p, b: abs(p + b),
        lambda s, p, b: abs(np.min(s * (p + b))),
    ),
    Slip(
        "wrong_rows_skipped",
        "it never goes below 0. A row on the wrong side must count as negative.",
        "pick",
        lambda v: max(v.min(), 0),
        lambda v: v[v > 0].min(),
        lambda v: v[v >= 0].min(),
    ),
    Slip(
        "nearest_not_worst",
        "it picks the row nearest the line. The worst row may be far off, on the wrong side.",
        "pick",
        lambda v: v[np.argmin(abs(v))],
    ),
    Slip(
        "never_above_zero",
        "it never goes above 0, even when every row is on its own side.",
        "pick",
        lambda v: min(v.min(), 0),
    ),
    Slip(
        "capped",
        "it never goes above some fixed number. A margin can be any size.",
        "pick",
        *(lambda v, cap=cap: min(*v, cap) for cap in (1, 100, 999, 1000, 9999, 10_000)),
    ),
    *picking(
        "the worst",
        np.min,
        Slip("best_row", "it picks the best row, not the worst.", "pick", np.max),
    ),
    Slip("not_divided", "it isn't divided by the length of (w, b).", "length", lambda w, b: 1),
    Slip(
        "bias_not_in_length",
        "it divides by the length of w alone. Here the bias counts as one more weight.",
        "length",
        lambda w, b: norm(w),
    ),
    Slip(
        "root_missing",
        "it divides by a squared length.",
        "length",
        lambda w, b: w @ w + b * b,
        lambda w, b: w @ w,
    ),
    Slip(
        "multiplied_by_length",
        "it multiplies by the length of (w, b), where it should divide.",
        "length",
        lambda w, b: 1 / norm([*w, b]),
    ),
    Slip(
        "len_for_length",
        "it divides by the number of weights. A vector's length is not its `len`.",
        "length",
        lambda w, b: len(w),
        lambda w, b: len(w) + 1,
    ),
    Slip(
        "length_wrong",
        "what it divides by is not the length of (w, b), taken as one vector.",
        "length",
        lambda w, b: norm(w) + b,
        lambda w, b: norm(w) + abs(b),
        lambda w, b: norm(w + b),
        norm,
        lambda w, b: np.sqrt(np.sum(w**2 + b**2)),
        lambda w, b: norm([*w, 1]),
        lambda w, b: np.sqrt(w @ w + b),
        lambda w, b: abs(w).sum() + abs(b),
        lambda w, b: w.sum() + b,
    ),
]

MARGIN_CLUES = [
    ROUNDED,
    clue(
        "wrong_side_mishandled",
        "it is right while every row is on its own side of the line, but not always otherwise.",
        lambda t: t.expected > 0,
    ),
    clue(
        "length_wrong",
        "it is right when (w, b) has length 1, but doesn't divide rightly by other lengths.",
        lambda t: np.isclose(norm([*t.w, t.b]), 1),
    ),
    clue(
        "bias_mishandled", "it is right when the bias is 0, but not otherwise.", lambda t: not t.b
    ),
    clue(
        "class_0_mishandled",
        "it is right when the worst row is of class 1, but not when it is of class 0.",
        lambda t: t.y[margin_form(t, pick=np.argmin)] == 1,
    ),
    clue(
        "features_mixed",
        "it is right for one feature, but not always for several.",
        lambda t: len(t.w) == 1,
    ),
    Mistake(
        "wrong_row_picked",
        "it gives the signed distance of a row, but not always of the worst one.",
        when=lambda t: np.isclose(margin_form(t, pick=np.array), t.actual).any(),
    ),
    Mistake(
        "sign_wrong",
        "it gives the distance of a row, but with the wrong sign.",
        when=lambda t: np.isclose(margin_form(t, pick=np.negative), t.actual).any(),
    ),
]

margin = Task(
    "margin",
    "margin",
    MEASURES,
    line_cases,
    [
        INPUT_CHANGED,
        integers_in("X"),
        Mistake("sign_flipped", "the result has the wrong sign.", lambda t: -t.expected),
        Mistake(
            "divided_by_row_length",
            "it divides by the lengths of the rows, not by the length of (w, b).",
            lambda t: margin_form(t, length=lambda w, b: norm(book.extend(t.X), axis=1)),
        ),
        Mistake(
            "divided_by_radius",
            "it divides by the radius, not by the length of (w, b).",
            lambda t: margin_form(t, length=lambda w, b: book.radius(t.X)),
        ),
        Mistake(
            "products_not_added",
            "it multiplies X by w entry by entry, and never adds the products up.",
            lambda t: np.min((2 * t.y - 1) * (t.X * t.w + t.b)) / norm([*t.w, t.b]),
        ),
        *(
            Mistake(
                "bias_misplaced",
                "the 1 is at one end of the row, and the bias at the other end of the weights.",
                lambda t, by=by: (  # type: ignore[misc]
                    np.min((2 * t.y - 1) * (book.extend(t.X) @ np.roll([*t.w, t.b], by)))
                    / norm([*t.w, t.b])
                ),
            )
            for by in (1, -1)
        ),
        Mistake(
            "brackets_missing",
            "only the 1 of the signed label multiplies the net input. Brackets are missing.",
            lambda t: margin_form(t, signed=lambda s, product, b: s + 1 - product - b),
        ),
    ],
    probe=twice,
    diagnose=by_slips(margin_form, MARGIN_SLIPS, MARGIN_CLUES),
    tolerance=TOLERANCE,
)
