"""`centres`: weights, set by hand, under which the nearest centre wins.

Adding one row to every class changes no winner, and nor does scaling all the scores up. Apart from
those two freedoms, centres that don't lie on one line leave just one answer.
"""

from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Task, Trial, same, show
from perceptron_course.checks.aspects import integers_in
from perceptron_course.checks.slips import TOLERANCE, Slip, by_slips

from .scoring import SCORES, book_scores


def cases(rng: np.random.RandomState) -> list[Case]:
    by_hand = [[[1, 0], [5, 0], [1, 4]], [[1], [5]], [[0, 0], [0.5, 0], [0, -0.25]]]
    drawn = [rng.normal(0, 2, shape) for shape in [(3, 3), (2, 6), (6, 2), (5, 4)]]
    found = [{"centres": np.array(centres, float)} for centres in [*by_hand, *drawn]]
    return [*found, {"centres": np.array([[1, 0], [2, 2], [0, 3]])}]


def essence(W: Any, b: Any) -> np.ndarray:
    """The weights and biases as one table, with both freedoms taken out."""
    table = np.column_stack([W, b]).astype(float)
    table -= table[0]
    return table / np.linalg.norm(table[:, :-1])


def accepts(t: Trial) -> bool:
    return not _misshapen(t) and same(essence(*t.actual), essence(*t.expected), TOLERANCE)


def form(t: Trial, weights: Any = np.array, bias: Any = None, sign: int = 1) -> np.ndarray:
    """Starts from the centres as weights, and the reference's biases to match."""
    right = essence(*t.expected)[:, -1] * np.linalg.norm(t.centres - t.centres[0])
    return sign * essence(weights(t.centres), bias(t.centres, right) if bias else right)


def _scaled(*factors: float) -> list[Any]:
    return [lambda centres, right, factor=factor: factor * right for factor in factors]


def _each_way(*sizes: Any) -> list[Any]:
    return [
        lambda centres, right, size=size, factor=factor: factor * size(centres)
        for size in sizes
        for factor in (-1, -0.5, -0.25, 1, 0.5)
    ]


# Apart from the others, because with any of them it only says another pair again.
FARTHEST = Slip("farthest_wins", "every sign is reversed, so the farthest centre wins.", "sign", -1)
SLIPS = [
    Slip(
        "biases_all_equal",
        "all the biases are equal, so a centre far from the origin wins too often.",
        "bias",
        *_scaled(0),
    ),
    Slip("bias_sign_flipped", "the biases have the wrong sign.", "bias", *_scaled(-1, -2, -0.5)),
    Slip("weights_sign_flipped", "the weights have the wrong sign.", "weights", np.negative),
    Slip(
        "factor_of_two",
        "the biases are out of proportion to the weights. Either a factor of 2 has gone astray, or "
        "`centres` is rescaled in place before the biases are worked out from it.",
        "bias",
        *_scaled(2, 0.5, 4),
    ),
    Slip(
        "length_not_squared",
        "the biases come from the centres' lengths, which are not squared.",
        "bias",
        *_each_way(lambda centres: np.linalg.norm(centres, axis=1)),
    ),
    Slip(
        "entries_not_squared",
        "a centre's entries are added up without each being squared first.",
        "bias",
        *_each_way(lambda centres: centres.sum(axis=1), lambda centres: centres.sum(axis=1) ** 2),
    ),
    Slip(
        "mean_for_sum",
        "the biases take a mean over the features, where a length needs a sum.",
        "bias",
        lambda centres, right: right / centres.shape[1],
        lambda centres, right: 2 * right / centres.shape[1],
    ),
    Slip(
        "weights_normalised",
        "the weights are scaled to length 1, which loses how far out each centre is.",
        "weights",
        lambda centres: centres / np.linalg.norm(centres, axis=1, keepdims=True),
    ),
]


def _misshapen(t: Trial) -> Finding | None:
    if not isinstance(t.actual, list) or len(t.actual) != 2:
        return Finding("not_two_results", "it must return two things: W and b.")
    weights, biases = map(np.shape, t.actual)
    if (biases, weights) == (t.centres.shape, t.centres.shape[:1]):
        return Finding("results_swapped", "it returns b before W.")
    if weights != t.centres.shape:
        return Finding("weights_misshapen", "W must have a row for each class, like `centres`.")
    if biases == ():
        return Finding("one_bias_for_all", "b is a single number. Each class needs its own bias.")
    if biases == t.centres.shape[1:] != t.centres.shape[:1]:
        return Finding("wrong_axis", "b has a bias for each feature, not for each class.")
    if biases != t.centres.shape[:1]:
        return Finding("biases_misshapen", "b must be flat, with one bias for each class.")
    return None


def diagnose(trials: list[Trial]) -> Finding | None:
    if all(t.ok == (t.centres.shape[1] == 2) for t in trials):
        return Finding("feature_count_fixed", "it is right for two features, but not for others.")
    if any(t.actual is None for t in trials):
        return None
    for t in trials:
        if finding := _misshapen(t):
            return replace(finding, trial=t)
    reduced = [replace(t, actual=essence(*t.actual)) for t in trials]
    if found := by_slips(form, [FARTHEST])(reduced) or by_slips(form, SLIPS)(reduced):
        return found
    for t, table in zip(trials, (t.actual for t in reduced)):
        if not same(table[:, :-1], essence(*t.expected)[:, :-1], TOLERANCE):
            says = "no biases could make these weights pick the nearest centre."
            return Finding("weights_wrong", says, trial=t)
    says = "the weights would do, but the biases don't put the borders half way between centres."
    return Finding("biases_wrong", says)


def describe(t: Trial) -> str:
    """Shows a point, between two centres, that goes to the wrong class."""
    given = f"With centres = {show(t.centres)}, yours returns {show(t.actual)}."
    if _misshapen(t):
        return given
    W, b = (np.asarray(each, dtype=float) for each in t.actual)
    for share in (0, 0.25, 0.4, 0.49):
        for start, end in permutations(t.centres, 2):
            point = start + share * (end - start)
            nearest = np.linalg.norm(t.centres - point, axis=1).argmin()
            scores = book_scores(point, W, b)
            if scores.max() > scores[nearest] + TOLERANCE:
                return (
                    f"{given}\nThe point {show(point)} is nearest to centre {nearest}, but its "
                    f"scores are {show(scores)}, so class {scores.argmax()} wins."
                )
    return given


centres = Task(
    "centres",
    "nearest_centre",
    SCORES,
    cases,
    [integers_in("centres")],
    accepts=accepts,
    diagnose=diagnose,
    describe=describe,
)
