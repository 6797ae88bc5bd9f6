"""`update`: one step of the multiclass rule."""

from dataclasses import replace
from functools import partial
from itertools import permutations, product
from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Mistake, Section, Task, Trial, same, show
from perceptron_course.checks.aspects import integers_in, raising
from perceptron_course.checks.mistakes import recognise
from perceptron_course.checks.slips import TOLERANCE, together

from .choosing import last_argmax
from .places import by_place, winner
from .scoring import PREDICT_STAND_IN, SCORES_STAND_IN, book_predict, book_scores


def cases(rng: np.random.RandomState) -> list[Case]:
    def case(W: Any, b: Any, xi: Any, target: Any, eta: float) -> Case:
        W, b, xi = (np.array(each, float) for each in (W, b, xi))
        return {"W": W, "b": b, "xi": xi, "target": int(target), "eta": eta}

    W = [[1, 0], [0, 1], [-1, -1]]
    found = [
        case(W, [1, 1, 2], [2, 1], 2, 0.5),
        case(W, [1, 1, 2], [2, 1], 0, 0.5),  # right already
        case(W, [1, 3, 2], [2, 1], 0, 0.5),  # the bias decides the winner
        case(W, [1, 1, 2], [1, 1], 1, 0.5),  # the true class ties, and loses
        case(W, [1, 1, 2], [1, 1], 0, 0.5),  # it ties, and wins
        case(W, [1, 1, 2], [1, 1], 2, 0.5),  # two wrong classes tie
        case(W, [-6, -3, -2], [2, 1], 2, 0.5),  # every score is below 0
        case(W, [-6, -3, -2], [2, 1], 1, 0.5),  # the same, and right already
    ]
    for n_classes, n_features, rank, eta in [(4, 4, 3, 2.0), (6, 3, 2, 0.25), (5, 3, 0, 0.125)]:
        weights, xi = rng.normal(size=(n_classes, n_features)), rng.normal(size=n_features)
        ranks = rng.permutation(n_classes)
        found.append(case(weights, 1 - ranks / 2 - weights @ xi, xi, np.argmax(ranks == rank), eta))
    return [*found, {**found[0], "xi": np.array([3, 1])}]


def _changed(t: Trial) -> set[int]:
    """The classes whose weights or bias the learner's code moved."""
    moves = np.column_stack(t.actual) - np.column_stack([t.W, t.b])
    return set(np.flatnonzero(abs(moves).max(axis=1) > TOLERANCE).tolist())


def _stray(trials: list[Trial]) -> Finding:
    """Why a class moved that is neither the true one nor the predicted one."""
    if all(_changed(t) <= {t.target, np.argmax(t.W @ t.xi)} for t in trials):
        says = "the prediction that it corrects is made without the biases."
        return Finding("bias_missing_in_prediction", says)
    if all(_changed(t) <= {t.target, _scores(t).argmin()} for t in trials):
        says = "it takes the class with the lowest score for the prediction."
        return Finding("lowest_score_wins", says)
    if all(len(_changed(t)) <= 2 for t in trials):
        says = (
            "it moves a class that is neither the true one nor the one that `predict` gives. "
            "Either it makes its prediction in another way, or an index is wrong."
        )
        return Finding("wrong_class_moved", says)
    return Finding("other_classes_moved", "it moves more classes than the two that should move.")


def diagnose(trials: list[Trial]) -> Finding | None:
    if any(t.fault for t in trials) or all(t.ok or winner(t) == t.target for t in trials):
        return recognise(BY_SITUATION, trials, TOLERANCE)
    strays = [t for t in trials if _changed(t) - {t.target, winner(t)}]
    if strays:
        return replace(_stray(trials), trial=max(strays, key=lambda t: len(_changed(t)) > 2))
    mistakes = [t for t in trials if winner(t) != t.target]
    if any(t.ok for t in mistakes) and all(t.ok or not _changed(t) for t in trials):
        says = (
            "some wrong predictions leave W and b as they were. Either the step is skipped, or a "
            "second prediction, made after the weights have moved, undoes it."
        )
        return Finding("some_mistakes_uncorrected", says)
    findings = by_place(mistakes)
    if findings:
        return together(findings)
    return recognise(BY_SITUATION, trials, TOLERANCE)


def _stepped(t: Trial, size: float) -> list[np.ndarray]:
    """The result of a step that is `size` times the right one."""
    return [old + size * (new - old) for old, new in zip((t.W, t.b), t.expected)]


def _predicted_again(order: tuple[Any, ...], t: Trial) -> list[np.ndarray]:
    """The four moves in this order, with a fresh prediction for each that lowers a class."""
    W, b = t.W.copy(), t.b.copy()
    for name, sign in order if winner(t) != t.target else ():
        row = t.target if sign == 1 else book_predict(t.xi, W, b)
        array, step = (W, t.eta * t.xi) if name == "W" else (b, t.eta)
        array[row] += sign * step
    return [W, b]


def _scores(t: Trial) -> np.ndarray:
    return book_scores(t.xi, t.W, t.b)


def _in_columns(t: Trial) -> list[np.ndarray]:
    return [t.W + (t.expected[0] - t.W).T, t.expected[1]]


MISTAKES = [
    integers_in("xi"),
    Mistake(
        "nothing_returned_when_right",
        "it returns nothing when the prediction is right. It should return W and b unchanged.",
        lambda t: None if winner(t) == t.target else t.expected,
    ),
    Mistake(
        "nothing_returned_when_wrong",
        "it returns nothing after it has made a step.",
        lambda t: t.expected if winner(t) == t.target else None,
    ),
    Mistake("results_swapped", "it returns b before W.", lambda t: t.expected[::-1]),
    Mistake(
        "not_two_results",
        "it must return two things: the whole of W, and the whole of b.",
        when=lambda t: (
            t.actual is not None
            and not (isinstance(t.actual, list) and [np.ndim(each) for each in t.actual] == [2, 1])
        ),
    ),
    Mistake(
        "columns_for_rows",
        "it moves columns of W. A class's weights are a row.",
        when=lambda t: True,
        gives=lambda t: t.expected if winner(t) == t.target else _in_columns(t),
    ),
    Mistake(
        "wrong_at_tie",
        "it goes wrong when classes tie for the top score. The lowest of them is the prediction.",
        when=lambda t: not t.fault and _scores(t).argmax() != last_argmax(_scores(t)),
    ),
    *(
        Mistake(
            "classes_subtracted",
            "the step depends on the target minus the prediction, as in the two-class rule. "
            "Class numbers are only names, and their difference means nothing.",
            partial(lambda t, f: _stepped(t, f(t.target - winner(t))), f=f),
        )
        for f in (int, abs, np.sign)
    ),
    *(
        Mistake(
            "prediction_made_again",
            "it predicts again after the weights have begun to move, and may get another class.",
            partial(_predicted_again, order),
        )
        for order in permutations(product("Wb", (1, -1)))
    ),
]
BY_SITUATION = [
    Mistake(
        "updates_when_right",
        "it changes W or b when the prediction is right already.",
        when=lambda t: winner(t) == t.target and _changed(t),
    ),
    raising(
        "vector_into_bias",
        "a whole array is put where there is room for one number, such as one class's bias.",
        "setting an array element with a sequence",
    ),
]


def describe(t: Trial) -> str:
    given = f"With {show(t.case)},\nthe prediction is {winner(t)}, so"
    if isinstance(t.actual, list) and len(t.actual) == 2:
        name, wanted, got = next(
            each
            for each in zip("Wb", t.expected, t.actual)
            if not same(each[2], each[1], TOLERANCE)
        )
        return f"{given} {name} should be {show(wanted)}.\nYours is {show(got)}."
    return f"{given} the result should be {show(t.expected)}.\nYours is {show(t.actual)}."


update = Task(
    "update",
    "update",
    Section("12-many-classes", "The multiclass rule"),
    cases,
    MISTAKES,
    diagnose=diagnose,
    describe=describe,
    stand_ins=[SCORES_STAND_IN, PREDICT_STAND_IN],
    tolerance=TOLERANCE,
)
