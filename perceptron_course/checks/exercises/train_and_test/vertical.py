"""What can go wrong in `boundary` when the line is vertical."""

from typing import Any

import numpy as np

from perceptron_course.checks import Finding, Trial, numbers, same
from perceptron_course.checks.aspects import is_pair, one_of, outright
from perceptron_course.checks.slips import Slip

from ..net_input.halving import NORMAL


def low_and_high(trial: Trial) -> np.ndarray:
    return np.array([trial.low, trial.high])


def _upright(name: str, says: str, *places: Any) -> Slip:
    """A vertical line in the wrong place."""
    return outright(
        name, says, *(lambda t, at=at: [np.full(2, at(t)), low_and_high(t)] for at in places)
    )


_vertical_slips = one_of(
    _upright(
        "vertical_sign",
        "a vertical line is on the wrong side of the origin.",
        lambda t: -t.expected[0][0],
    ),
    _upright(
        "vertical_not_divided",
        "a vertical line's place takes no notice of the first weight.",
        lambda t: -t.b,
        lambda t: t.b,
    ),
    _upright("vertical_at_origin", "a vertical line is always put at 0.", lambda t: 0.0),
    _upright(
        "vertical_misplaced",
        "a vertical line is in the wrong place.",
        lambda t: -t.w[0] / t.b,
        lambda t: -t.b * t.w[0],
    ),
    outright(
        "vertical_drawn_flat", "a vertical line comes out horizontal.", lambda t: t.expected[::-1]
    ),
    outright(
        "vertical_one_number",
        "a vertical line gets one x1 value. Each end needs its own.",
        lambda t: [t.expected[0][0], low_and_high(t)],
    ),
    outright(
        "points_not_coordinates",
        "for a vertical line it returns two points.",
        lambda t: np.transpose(t.expected),
    ),
)


def blows_up(trial: Trial) -> bool:
    if trial.fault:
        return trial.fault.error == "ZeroDivisionError"
    if is_pair(trial.actual) and same(trial.actual[0], trial.expected[0]):
        return False  # it is in the right place, and only drawn very long
    parts = map(numbers, trial.actual if is_pair(trial.actual) else [trial.actual])
    return any(part is not None and not (np.abs(part) < 1e4).all() for part in parts)


def about_vertical(trials: list[Trial]) -> Finding | None:
    if all(map(blows_up, trials)):
        says = (
            "a second weight of 0 makes it blow up, as dividing by 0 does. That line is vertical."
        )
        return Finding("divides_by_zero_weight", says, NORMAL)
    if any(t.fault for t in trials):
        return None
    if all(t.actual is None for t in trials):
        return Finding("vertical_line_skipped", "for a vertical line it returns nothing.")
    return _vertical_slips(trials) or Finding("vertical_line", "it is wrong for a vertical line.")
