"""`sigmoid`: the smooth step, near 0 and far from it."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Mistake, Section, Task, Trial, same
from perceptron_course.checks.aspects import only_for, outright
from perceptron_course.checks.plain import shape
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips

ACTIVATIONS = Section("14-step-to-gradient", "Sigmoid and ReLU")
DESCENT = Section("14-step-to-gradient", "Gradient descent")
FAR = 1000.0


def cases(rng: np.random.RandomState) -> list[Case]:
    arrays = [np.array([-2.0, 0.0, 1.0]), rng.uniform(-5, 5, 8), rng.uniform(-9, 9, (3, 2))]
    arrays += [rng.uniform(-5, 5, (2, 1, 3)), np.array([-10.5, 10.5, 30.0])]
    singles = [0.0, 2.0, -1.0, float(rng.uniform(-4, 4))]
    whole, far = [2, np.array([-2, 0, 1])], [np.array([-FAR, 0.5, FAR]), -FAR, FAR]
    return [{"z": z} for z in [*singles, *arrays, *whole, *far]]


def _is_far(trial: Trial) -> bool:
    return bool(np.abs(trial.z).max() == FAR)


def _wrong(name: str, says: str, *curves: Any) -> Slip:
    return outright(name, says, *(lambda t, of=of: of(np.asarray(t.z)) for of in curves))


def _right_near_zero(trial: Trial) -> bool:
    near = np.abs(trial.z) < 3
    return not near.all() and same(trial.actual[near], trial.expected[near], TOLERANCE)


_slips = by_slips(
    lambda t, gives: gives(t),
    [
        outright(
            "mirrored",
            "it falls from 1 to 0. The sigmoid rises, so a sign is wrong.",
            lambda t: 1 - t.expected,
        ),
        outright(
            "upside_down",
            "it returns the reciprocal of the sigmoid, as it does if the division is missing or "
            "a bracket is.",
            lambda t: 1 / t.expected,
        ),
        outright(
            "slope_for_value",
            "it returns the sigmoid's slope, not its value.",
            lambda t: t.expected * (1 - t.expected),
        ),
        outright(
            "step_applied",
            "it returns a label, not a value between 0 and 1.",
            lambda t: t.expected >= 0.5,
            lambda t: t.expected > 0.5,
        ),
        outright(
            "all_zero", "every result is 0, as when `//` drops the fraction.", lambda t: 0 * t.z
        ),
        _wrong(
            "brackets_missing",
            "the division covers only part of the denominator.",
            lambda z: 1 + np.exp(z),
            lambda z: np.exp(z) + 1,
            lambda z: 2 * np.exp(z),
        ),
        _wrong(
            "denominator_sign",
            "the denominator has a difference where a sum belongs.",
            *(lambda z, s=s, k=k: k / (1 - np.exp(s * z)) for s in (1, -1) for k in (1, -1)),
        ),
        _wrong("one_left_out", "the denominator lacks its 1.", np.exp, lambda z: np.exp(-z)),
        _wrong(
            "one_in_exponent",
            "the 1 of the denominator has got into the exponent.",
            lambda z: np.exp(z - 1),
            lambda z: np.exp(z + 1),
            lambda z: np.exp(-z - 1),
        ),
        _wrong(
            "exp_missing",
            "the exponential is missing.",
            lambda z: 1 / (1 - z),
            lambda z: 1 / (1 + z),
        ),
        _wrong(
            "exp_multiplied",
            "e is multiplied by the exponent, not raised to it.",
            lambda z: 1 / (1 - np.e * z),
            lambda z: 1 / (1 + z / np.e),
        ),
        _wrong(
            "log_for_exp",
            "it takes a logarithm where an exponential belongs.",
            lambda z: 1 / (1 + np.log(-z)),
            lambda z: 1 / (1 + np.log(z)),
        ),
        _wrong(
            "sign_lost",
            "a negative net input gets the same value as a positive one.",
            lambda z: 1 / (1 + np.exp(-abs(z))),
        ),
        _wrong(
            "wrong_numerator",
            "the numerator doesn't fit the denominator.",
            lambda z: z / (1 + np.exp(-z)),
            lambda z: np.exp(z) / (1 + np.exp(-z)),
        ),
        _wrong(
            "other_activation",
            "it is another activation, not the sigmoid.",
            np.tanh,
            lambda z: np.maximum(z, 0),
            lambda z: z.clip(0, 1),
        ),
        _wrong(
            "entries_mixed",
            "an entry's value depends on the other entries.",
            lambda z: np.exp(z) / np.exp(z).sum(),
            lambda z: 1 / (1 + np.exp(-z).sum()),
        ),
    ],
    [
        Mistake(
            "flat_only",
            "it works on a flat array, but not on every array with more axes.",
            when=lambda t: np.ndim(t.z) > 1 and shape(t.actual) != t.z.shape,
        ),
        Mistake(
            "clipped",
            "it is right near 0, but is cut off too soon further out.",
            when=_right_near_zero,
        ),
        ROUNDED,
        only_for(
            "number_only",
            "it works on one number, but not on an array.",
            lambda t: np.ndim(t.z) == 0,
        ),
        only_for(
            "array_only", "it works on an array, but not on one number.", lambda t: np.ndim(t.z) > 0
        ),
    ],
)


def _about_steepness(trials: list[Trial]) -> Finding | None:
    """Any base but e, or any multiple of z, gives the same curve stretched sideways."""
    probed = next(t for t in trials if np.ndim(t.z) == 0 and t.z == -1)
    if shape(probed.actual) != () or not 0 < probed.actual < 0.5:
        return None
    odds = 1 / probed.actual - 1  # e, for the sigmoid itself
    if not all(same(t.actual, 1 / (1 + odds**-t.z), TOLERANCE) for t in trials):
        return None
    how = "steep" if odds > np.e else "gentle"
    says = f"the curve is too {how}, as when z is scaled or the base of the power is not quite e."
    return Finding("wrong_steepness", says)


def diagnose(trials: list[Trial]) -> Finding | None:
    # Two ways to write one wrong curve can differ far from 0 or on integers, so those come last.
    usual = [t for t in trials if not _is_far(t) and np.asarray(t.z).dtype == float]
    if not all(t.ok for t in usual):
        return _about_steepness(usual) or _slips(usual)
    first = next(t for t in trials if not t.ok)
    if not _is_far(first):
        return Finding("floats_only", "it is right on floats, but not on integers.")
    if first.fault and first.fault.error == "OverflowError":
        says = "far from 0, a power overflows. NumPy only warns of that, but plain Python stops."
        return Finding("overflow_error", says)
    if not first.fault and np.isnan(first.actual).any():
        return Finding("overflow", "far from 0, an exponential overflows and the result is nan.")
    return Finding("far_from_zero", "it fails when z has a value far from 0.")


sigmoid = Task("sigmoid", "sigmoid", ACTIVATIONS, cases, diagnose=diagnose, tolerance=TOLERANCE)
