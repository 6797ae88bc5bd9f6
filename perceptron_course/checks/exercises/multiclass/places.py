"""What a wrong step of the multiclass rule did to each of the four things that it moves.

They are the weights and the bias of the true class, and those of the predicted one.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from perceptron_course.checks import Finding, Trial, same
from perceptron_course.checks.mistakes import holds
from perceptron_course.checks.slips import TOLERANCE

from .scoring import book_predict


def winner(t: Trial) -> int:
    return int(book_predict(t.xi, t.W, t.b))


class Place(NamedTuple):
    """One of the four things that move."""

    array: int  # 0 for W and 1 for b
    true_class: bool

    def of(self, pair: Any, t: Trial) -> Any:
        return np.asarray(pair[self.array])[t.target if self.true_class else winner(t)]


PLACES = [Place(array, true_class) for true_class in (True, False) for array in (0, 1)]
GROUPS = {
    (0, 1, 2, 3): ("", "the weights and the biases"),
    (0, 2): ("_in_weights", "the weights"),
    (1, 3): ("_in_biases", "the biases"),
    (0, 1): ("_in_true_class", "the true class's weights and bias"),
    (2, 3): ("_in_predicted_class", "the predicted class's weights and bias"),
    (0,): ("_in_true_weights", "the true class's weights"),
    (1,): ("_in_true_bias", "the true class's bias"),
    (2,): ("_in_predicted_weights", "the predicted class's weights"),
    (3,): ("_in_predicted_bias", "the predicted class's bias"),
}
# What a place becomes, from its old value and the step that it should have taken.
Move = Callable[[Any, Any, Trial], Any]
MOVES: list[tuple[str, str, Move]] = [
    ("", "", lambda old, step, t: old + step),
    ("not_updated", "a wrong prediction leaves {} unchanged.", lambda old, step, t: old),
    ("sign_flipped", "the step of {} goes the wrong way.", lambda old, step, t: old - step),
    (
        "eta_missing",
        "the step of {} lacks the learning rate.",
        lambda old, step, t: old + step / t.eta,
    ),
    (
        "eta_twice",
        "the step of {} has the learning rate twice.",
        lambda old, step, t: old + step * t.eta,
    ),
    (
        "eta_divides",
        "the step of {} is divided by the learning rate.",
        lambda old, step, t: old + step / t.eta**2,
    ),
    (
        "step_doubled",
        "the step of {} is twice as large as it should be.",
        lambda old, step, t: old + 2 * step,
    ),
    (
        "step_halved",
        "the step of {} is half as large as it should be.",
        lambda old, step, t: old + step / 2,
    ),
    (
        "overwritten",
        "the step replaces {}. It should add to the old value.",
        lambda old, step, t: step,
    ),
    (
        "overwritten",
        "the step replaces {}. It should add to the old value.",
        lambda old, step, t: -step,
    ),
    (
        "old_value_added_twice",
        "the old value of {} is counted twice.",
        lambda old, step, t: 2 * old + step,
    ),
    ("input_missing", "the step of {} lacks the input.", lambda old, step, t: old + step / t.xi),
    (
        "times_input",
        "the step of {} depends on the input.",
        lambda old, step, t: old + step * t.xi.sum(),
    ),
    (
        "input_added",
        "the step of {} adds the input to the learning rate. It should multiply them.",
        lambda old, step, t: old + np.sign(step / t.xi) * (t.eta + t.xi),
    ),
    (
        "old_value_scaled",
        "the learning rate multiplies the old value of {} too. It belongs to the step alone.",
        lambda old, step, t: old * t.eta + step,
    ),
    (
        "input_not_whole",
        "the step of {} uses one number from the row. Each weight has its own input.",
        lambda old, step, t: old + step / t.xi * t.xi[0],
    ),
    *(
        (
            "eta_hard_coded",
            "the step of {} uses a fixed number in place of `eta`.",
            partial(lambda old, step, t, eta: old + step / t.eta * eta, eta=eta),
        )
        for eta in (0.01, 0.1, 0.5)
    ),
]


UNEXPLAINED = ("step_wrong", "the step of {} is not right.")


def _moved_so(place: Place, move: Move, t: Trial) -> bool:
    old = place.of((t.W, t.b), t)
    return same(place.of(t.actual, t), move(old, place.of(t.expected, t) - old, t), TOLERANCE)


def by_place(trials: list[Trial]) -> list[Finding] | None:
    """What is wrong with the four places, or None if none of them makes sense."""
    found: dict[tuple[str, str], list[int]] = {}
    for number, place in enumerate(PLACES):
        for name, says, move in MOVES:
            if all(holds(partial(_moved_so, place, move), t) for t in trials):
                found.setdefault((name, says), []).append(number)
                break
        else:
            found.setdefault(UNEXPLAINED, []).append(number)
    if found.get(UNEXPLAINED) == [0, 1, 2, 3]:
        return None
    return [
        Finding(name + GROUPS[group][0], says.format(GROUPS[group][1]))
        for (name, says), numbers in found.items()
        for group in ([tuple(numbers)] if tuple(numbers) in GROUPS else [(n,) for n in numbers])
        if name
    ]
