"""Diagnose one aspect of an answer at a time: a part of its result, its reach, or its error."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .plain import numbers, same
from .slips import TOLERANCE, Slip, by_slips, together
from .task import Finding, Mistake, Section, Trial

Diagnosis = Callable[[list[Trial]], Finding | None]
OfTrial = Callable[[Trial], Any]


def unchanged(value: Any, *_: Any) -> Any:
    return value


def is_pair(value: Any) -> bool:
    return isinstance(value, list | np.ndarray) and len(value) == 2


def first_failure(trials: list[Trial]) -> Trial | None:
    return next((trial for trial in trials if not trial.ok), None)


def outright(name: str, says: str, *gives: OfTrial, section: Section | None = None) -> Slip:
    """A slip for `one_of`, given as the whole of what such code returns."""
    return Slip(name, says, "gives", *gives, section=section)


def one_of(*slips: Slip) -> Diagnosis:
    return by_slips(lambda trial, gives: gives(trial), slips)


def only_for(name: str, says: str, covers: OfTrial, section: Section | None = None) -> Mistake:
    """Code that is right on every case that `covers` picks out."""
    return Mistake(name, says, when=lambda t: not (covers(t) or _reshaped(t)), section=section)


def _reshaped(trial: Trial) -> bool:
    """Right numbers in a wrong shape, which has a better name of its own."""
    actual, expected = numbers(trial.actual), numbers(trial.expected)
    return actual is not None and expected is not None and same(actual.ravel(), expected.ravel())


def raising(name: str, says: str, pattern: str, section: Section | None = None) -> Mistake:
    """A mistake that is known by the wording of the error that it causes."""
    return Mistake(
        name, says, when=lambda t: t.fault and re.search(pattern, t.fault.message), section=section
    )


def integers_in(argument: str) -> Mistake:
    """Code that fails only where this argument holds integers."""
    return Mistake(
        "integers_mishandled",
        f"it is right for floats, but not when `{argument}` holds integers, as it does here.",
        when=lambda t: np.asarray(t.case[argument]).dtype.kind == "i",
    )


def twice(answer: Any, /, **case: Any) -> Any:
    """A probe for an answer that will be given the same arrays again: both calls must agree."""
    before = {name: np.copy(value) for name, value in case.items()}
    first = answer(*case.values())
    if all(np.array_equal(before[name], case[name]) for name in case):
        return first
    second = answer(*case.values())
    return first if same(second, first) else {"first call": first, "second call": second}


INPUT_CHANGED = Mistake(
    "input_changed",
    "it changes an array that it is given, so a second call gives another result.",
    when=lambda t: isinstance(t.actual, dict),
)


def not_two_results(first: str, second: str) -> Mistake:
    return Mistake(
        "not_two_results",
        f"it should return two things: {first}, and then {second}.",
        when=lambda t: (
            t.actual is not None and not (isinstance(t.actual, list) and is_pair(t.actual))
        ),
    )


def narrowed(trials: list[Trial], actual: OfTrial, expected: OfTrial) -> list[Trial]:
    """The same trials, judged on one aspect of the result."""
    narrow = [Trial(t.case, expected(t), None if t.fault else actual(t), t.fault) for t in trials]
    return [replace(t, ok=not t.fault and same(t.actual, t.expected, TOLERANCE)) for t in narrow]


def about(
    diagnose: Diagnosis,
    trials: list[Trial],
    actual: OfTrial = lambda t: t.actual,
    expected: OfTrial = lambda t: t.expected,
) -> Finding | None:
    """Diagnose one aspect of these trials. The finding shows the first on which it is wrong."""
    narrow = narrowed(trials, actual, expected)
    wrong = [trial for trial, aspect in zip(trials, narrow) if not aspect.ok]
    finding = diagnose(narrow) if wrong else None
    return finding and replace(finding, trial=wrong[0])


def all_of(*findings: Finding | None) -> Finding | None:
    """Whichever of these were found, as one finding that shows the case of the first."""
    found = [finding for finding in findings if finding]
    return replace(together(found), trial=found[0].trial) if found else None
