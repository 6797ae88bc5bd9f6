"""`repeats`: how many updates one row needs."""

import math
from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Mistake, Task, Trial
from perceptron_course.checks.slips import Slip, by_slips

from .exact import quarters
from .sections import TIES, TURN


def repeats_cases(rng: np.random.RandomState) -> list[Case]:
    def case(w: Any, x: Any, z: float, target: int, eta: float) -> Case:
        w, x = np.array(w, dtype=float), np.array(x, dtype=float)
        return {"w": w, "b": float(z - w @ x), "xi": x, "target": target, "eta": eta}

    by_hand = [(-7, 1), (7, 0), (2, 1), (-2, 0), (0, 1), (0, 0), (-1, 1)]
    by_hand += [(8, 1), (-8, 0), (-41, 1), (361, 0)]  # far on the right side, and far on the wrong
    found = [case([-1, 1], [1, 2], z, target, 0.5) for z, target in by_hand]
    # A row that lands on a tie has one feature, so that even its length is exact.
    found += [case([1], [2], z, target, 0.5) for z, target in [(-5, 1), (5, 0)]]
    # Net inputs a given number of updates away from 0: short of a tie, or exactly on one.
    for i, distance in enumerate([2.5, 4.0, 0.25, 11.75, 7.0, 30.5, 1.0, 5.25]):
        w, x = quarters(rng, 2, 1 + i % 4 if distance % 1 else 1)
        eta, target = float(rng.choice([0.125, 0.25, 2.0])), i % 2
        found.append(case(w, x, (1 - 2 * target) * distance * eta * (x @ x + 1), target, eta))
    return found


def _steps(distance: float, target: int) -> float:
    """Updates needed, when the net input is this many of them short of 0."""
    return math.ceil(distance) if target else math.floor(distance) + 1


def repeats_form(
    t: Trial,
    bias: float = 1,
    threshold: float = 0,
    shift: Any = lambda eta, square, bias: eta * (square + bias),
    steps: Any = _steps,
    finish: Any = lambda count: max(count, 0),
) -> Any:
    """`shift` is how far one update moves the net input. `square` is the row's squared length."""
    z = t.xi @ t.w + bias * t.b - threshold
    # With the bias subtracted, a short row's update may get nowhere.
    moved = max(shift(t.eta, t.xi @ t.xi, bias), 1e-9)
    return finish(steps((1 - 2 * t.target) * z / moved, t.target))


def _unless_right(*rounders: Any) -> list[Any]:
    return [lambda d, y, f=f: f(d) if _steps(d, y) > 0 else 0 for f in rounders]


REPEATS_SLIPS = [
    Slip("bias_missing", "the net input lacks the bias.", "bias", 0),
    Slip("bias_subtracted", "the net input has the bias subtracted.", "bias", -1),
    Slip("wrong_threshold", "the step's threshold is not 0.", "threshold", 0.5, 1, section=TIES),
    Slip(
        "bias_not_updated",
        "it counts as if only the weights moved, and not the bias.",
        "shift",
        lambda eta, square, bias: eta * square,
    ),
    Slip(
        "weights_not_updated",
        "it counts as if only the bias moved, and not the weights.",
        "shift",
        lambda eta, square, bias: eta,
    ),
    Slip(
        "eta_missing",
        "the learning rate is missing from the update, or from a part of it.",
        "shift",
        lambda eta, square, bias: square + bias,
        lambda eta, square, bias: eta * square + bias,
        lambda eta, square, bias: square + eta * bias,
    ),
    Slip(
        "eta_twice",
        "the learning rate comes into the update twice.",
        "shift",
        lambda eta, square, bias: eta**2 * (square + bias),
        lambda eta, square, bias: eta**2 * square + eta * bias,
    ),
    Slip(
        "step_doubled",
        "each update is twice as large as it should be. The error is 1 or −1.",
        "shift",
        lambda eta, square, bias: 2 * eta * (square + bias),
    ),
    Slip(
        "length_not_squared",
        "it takes the row's length for how far the weights move the net input. Multiply that out.",
        "shift",
        lambda eta, square, bias: eta * (square**0.5 + bias),
        lambda eta, square, bias: eta * (square + bias) ** 0.5,
    ),
    Slip(
        "brackets_missing",
        "it multiplies by a part of the divisor. Python works through / and * from left to right.",
        "shift",
        lambda eta, square, bias: eta / (square + bias),
    ),
    Slip(
        "wrong_at_tie",
        "it is out by one just when the net input lands on exactly 0, which predicts 1.",
        "steps",
        lambda d, y: _steps(d, 1 - y),
        lambda d, y: _steps(d, 0),
        lambda d, y: _steps(d, 1),
        *_unless_right(math.ceil, lambda d: d // 1 + 1),
        section=TIES,
    ),
    Slip(
        "one_too_few",
        "it stops one update short, while the row is still wrong.",
        "steps",
        lambda d, y: d // 1,
    ),
    Slip(
        "rounded_to_nearest",
        "the count is rounded to the nearest number, which may leave the row still wrong.",
        "steps",
        lambda d, y: round(d),
    ),
    Slip("count_below_zero", "a row that is right already gets a count below 0.", "finish", float),
    Slip("stops_after_one", "it never counts past 1.", "finish", lambda n: n > 0),
    Slip("never_counts", "the count is always 0.", "finish", lambda n: 0),
    Slip("one_too_many", "the count is one too high.", "finish", lambda n: (n + 1) * (n > 0)),
    Slip("one_too_many", "the count is always one too high.", "finish", lambda n: max(n, 0) + 1),
    Slip("one_too_few", "the count is always one too low.", "finish", lambda n: max(n, 0) - 1),
    Slip("sign_flipped", "the count has the wrong sign.", "finish", lambda n: -max(n, 0)),
]


def _overwritten(t: Trial, kept: float, shift: float) -> float:
    """The count if only the `kept` part of the net input built up, by `shift` at a time."""
    after_one = (1 - 2 * t.target) * kept - t.eta * (t.xi @ t.xi + 1)
    return t.expected and 1 + max(_steps(after_one / shift, t.target), 0)


def _ends_on_tie(t: Trial) -> bool:
    return bool((t.xi @ t.w + t.b) % (t.eta * (t.xi @ t.xi + 1)) == 0)


def _counted(t: Trial) -> bool:
    return isinstance(t.actual, int | float)


def _fixed_eta(eta: float) -> Mistake:
    """Such an `eta` is not exact in binary, so the count may go either way at a tie."""
    return Mistake(
        "eta_hard_coded",
        "it uses a fixed number in place of `eta`.",
        when=lambda t: (
            t.expected > 0
            and abs(t.actual - repeats_form(t, shift=lambda _, square, b: eta * (square + b))) <= 1
        ),
    )


REPEATS_CLUES = [
    Mistake(
        "not_a_count",
        "it should return one number: how many updates it takes.",
        when=lambda t: isinstance(t.actual, list | np.ndarray),
    ),
    Mistake(
        "overwritten",
        "an update replaces the weights. It should add to them.",
        lambda t: _overwritten(t, t.b, t.eta),
    ),
    Mistake(
        "overwritten",
        "an update replaces the bias. It should add to it.",
        lambda t: _overwritten(t, t.xi @ t.w, t.eta * (t.xi @ t.xi)),
    ),
    Mistake(
        "wrong_at_tie",
        "it goes wrong just when the net input lands on exactly 0, which predicts 1.",
        when=lambda t: _counted(t) and _ends_on_tie(t),
        section=TIES,
    ),
    Mistake(
        "counts_when_right",
        "a row that is already classified right should need no update.",
        when=lambda t: _counted(t) and t.expected == 0,
    ),
    Mistake(
        "gives_up",
        "it is right for small counts, but stops too soon when many updates are needed.",
        when=lambda t: 4 < t.actual < t.expected,
    ),
    Mistake(
        "one_too_few",
        "it stops one update short, while the row is still wrong.",
        when=lambda t: t.actual == t.expected - 1 >= 0,
    ),
    *map(_fixed_eta, (0.1, 0.01, 0.5)),
    *(
        Mistake(
            f"wrong_for_class_{label}",
            f"it is right for rows of class {1 - label}, but not for class {label}.",
            when=lambda t, label=label: t.target == label and not t.fault,  # type: ignore[misc]
        )
        for label in (0, 1)
    ),
]


def repeats_diagnose(trials: list[Trial]) -> Finding | None:
    if fractional := [t for t in trials if isinstance(t.actual, float) and t.actual % 1]:
        return Finding("not_whole", "a count must be a whole number.", trial=fractional[0])
    return by_slips(repeats_form, REPEATS_SLIPS, REPEATS_CLUES)(trials)


repeats = Task("repeats", "repeats", TURN, repeats_cases, diagnose=repeats_diagnose)
