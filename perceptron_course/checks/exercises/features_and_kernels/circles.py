"""`circle`: weights, set by hand, whose boundary is a given circle.

Only one quadratic is 0 on a circle, apart from its scale. So right answers are the positive
multiples of any one of them.
"""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Task, Trial, same, show
from perceptron_course.checks.slips import TOLERANCE, Slip, by_slips, together
from perceptron_course.models.features import polynomial_features

from .maps import MAPS, WANTED


def cases(rng: np.random.RandomState) -> list[Case]:
    by_hand = [([1, 2], 3.0), ([0, 0], 2.0), ([-3, -4], 5.0)]
    drawn = [(rng.normal(0, 2, 2), rng.uniform(0.3, 4)) for _ in range(3)]
    return [{"centre": np.array(c, float), "radius": r} for c, r in [*by_hand, *drawn]]


def essence(w: Any, b: Any) -> np.ndarray:
    """The weights and then the bias, scaled so that the largest weight of degree 2 has size 1."""
    return np.append(w, b) / (np.abs(np.asarray(w)[2:]).max() or 1)


def _misshapen(t: Trial) -> Finding | None:
    if not isinstance(t.actual, list) or len(t.actual) != 2:
        return Finding("not_two_results", "it must return two things: w and b.")
    w, b = t.actual
    if np.size(w) == 1 and np.size(b) == len(WANTED):
        return Finding("results_swapped", "it returns b before w.")
    if np.shape(w) != (len(WANTED),):
        says = f"w must be flat, with a weight for each of {', '.join(WANTED)}, even if it is 0."
        return Finding("weights_misshapen", says)
    if np.size(b) != 1:
        return Finding("bias_misshapen", "b must be a single number.")
    return None


def accepts(t: Trial) -> bool:
    return not _misshapen(t) and same(essence(*t.actual), essence(*t.expected), TOLERANCE)


def form(
    t: Trial,
    sign: int = 1,
    linear: Any = 1,
    quadratic: Any = 1,
    radius: Any = np.square,
    centre: Any = lambda c: c @ c,
    order: Any = slice(None),
) -> np.ndarray:
    """Starts from the reference's answer, and swaps pieces of it for wrong ones."""
    right = essence(*t.expected)
    w = right[:-1] * [linear, linear, quadratic, 1, quadratic]
    b = right[-1] + radius(t.radius) - t.radius**2 - centre(t.centre) + t.centre @ t.centre
    return sign * essence(w[order], b)


SLIPS = [
    Slip("inside_out", "every sign is reversed, so the outside gets class 1.", "sign", -1),
    Slip(
        "centre_mirrored",
        "the weights of x₁ and x₂ have the wrong sign, which mirrors the centre in the origin.",
        "linear",
        -1,
    ),
    Slip(
        "factor_of_two",
        "the weights of x₁ and x₂ are half what they should be. Multiply out the squares again.",
        "linear",
        0.5,
    ),
    Slip(
        "linear_terms_missing", "x₁ and x₂ have no weight, so the centre never moves.", "linear", 0
    ),
    Slip(
        "squares_sign_flipped", "the weights of the squares have the wrong sign.", "quadratic", -1
    ),
    Slip(
        "radius_not_squared",
        "the radius is not squared, although the distance is.",
        "radius",
        float,
        lambda r: 2 * r,
        np.sqrt,
    ),
    Slip(
        "radius_sign_flipped",
        "in the bias, the radius has the wrong sign.",
        "radius",
        lambda r: -r * r,
    ),
    Slip("radius_missing", "the radius plays no part.", "radius", lambda r: 0, lambda r: 1),
    Slip(
        "centre_missing_in_bias",
        "the bias doesn't depend on the centre. Multiplying out the squares leaves constants too.",
        "centre",
        lambda c: 0,
    ),
    Slip(
        "centre_sign_in_bias",
        "in the bias, one or both of the centre's terms have the wrong sign.",
        "centre",
        lambda c: -c @ c,
        lambda c: c[0] ** 2 - c[1] ** 2,
    ),
    Slip(
        "centre_not_squared",
        "in the bias, the centre's entries are not each squared.",
        "centre",
        np.sum,
        np.linalg.norm,
        lambda c: 2 * c.sum(),
        lambda c: c.sum() ** 2,
    ),
    Slip(
        "wrong_order",
        f"the weights are not in the order of the features, {', '.join(WANTED)}.",
        "order",
        [0, 1, 2, 4, 3],
        [1, 0, 2, 3, 4],
        [0, 1, 3, 2, 4],
        [2, 4, 0, 1, 3],
        [2, 4, 3, 0, 1],
        [2, 3, 4, 0, 1],
        [2, 0, 4, 1, 3],
    ),
]


def _shape_drawn(t: Trial) -> Finding | None:
    """What is wrong with the curve that these weights draw."""
    w1, w2, w11, w12, w22, _ = essence(*t.actual)
    if np.isnan(w11 + w22):
        return None
    if not (w11 or w22):
        return Finding(
            "no_squares", "the squares have no weight, so the boundary can't be a circle."
        )
    if not np.isclose(w11, w22):
        says = "the two squares have different weights, so the boundary is not round."
        return Finding("squares_unequal", says)
    if not np.isclose(w12, 0):
        return Finding("cross_term", "x₁x₂ has a weight, which bends the boundary out of round.")
    findings = [
        Finding("inside_out", "the squares have positive weights, so far points get class 1.")
    ] * bool(w11 > 0)
    middle = np.array([w1, w2]) / (-2 * w11)
    if not same(middle, t.centre, TOLERANCE):
        says = f"the weights of x₁ and x₂ put the centre at {show(middle)}."
        return together([*findings, Finding("centre_misplaced", says)])
    says = "the centre is in its place, but the bias doesn't give the circle its radius."
    return together([*findings, Finding("bias_wrong", says)])


def diagnose(trials: list[Trial]) -> Finding | None:
    if any(t.actual is None for t in trials):
        return None
    first = next(t for t in trials if not t.ok)
    return (
        _misshapen(first)
        or by_slips(form, SLIPS)([replace(t, actual=essence(*t.actual)) for t in trials])
        or _shape_drawn(first)
    )


def describe(t: Trial) -> str:
    """Shows a point whose net input has the wrong sign."""
    given = f"With {show(t.case)}, yours returns {show(t.actual)}."
    if _misshapen(t):
        return given
    places = [(0, "inside", "above 0", 1), (1, "on", "0", 0), (2, "outside", "below 0", -1)]
    for (reach, where, wanted, sign), way in product(places, [(1, 0), (0, 1), (-1, 0), (0.6, 0.8)]):
        point = t.centre + reach * t.radius * np.array(way)
        z = round((polynomial_features(point, 2) @ t.actual[0] + t.actual[1]).item(), 6)
        if np.sign(z) != sign:
            return (
                f"{given}\nThe point {show(point)} is {where} the circle, so its net input "
                f"should be {wanted}. Yours is {show(z)}."
            )
    return given


circle = Task(
    "circle", "circle_weights", MAPS, cases, accepts=accepts, diagnose=diagnose, describe=describe
)
