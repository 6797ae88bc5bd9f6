"""The half of a check that compares results and words the verdict. It runs no learner's code."""

import contextlib
import hashlib
import marshal
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from . import faults
from .cells import Session
from .mistakes import ANYWHERE, axis_lost, holds, pattern, recognise
from .plain import decode, encode, same, shape, show
from .probing import Outcome, observe
from .task import Case, Fault, Finding, Task, Trial, Verdict

BOOK_URL = "http://localhost:8000"
PRACTICE_SEED = 0

# Probes one task on encoded cases, given the earlier tasks that failed.
Observer = Callable[[Task, list[Any], list[str]], list[Outcome]]


def observer(session: Session) -> Observer:
    """Probes code that is in this very process."""
    return lambda task, cases, failed: observe(task, cases, session, failed)


class BrokenReference(Exception):
    """The reference solution fails its own check, so nothing can be judged against it."""


@dataclass
class Key:
    """A task's encoded cases and the reference's results. The first `shown` are for practice.

    `borrowed` names the course's own code that the reference uses, and that any answer may.
    """

    cases: list[Any]
    expected: list[Any]
    shown: int
    borrowed: Sequence[str] = ()
    judged: dict[bytes, Verdict] = field(default_factory=dict)

    @cached_property
    def decoded(self) -> list[tuple[Case, Any]]:
        return [(decode(case), decode(value)) for case, value in zip(self.cases, self.expected)]


def make_key(task: Task, reference: Observer, fresh_seed: int | None = None) -> Key:
    """Record what the reference gives on the practice cases and, given a seed, on fresh ones."""
    encoded = [encode(case) for case in task.cases(np.random.RandomState(PRACTICE_SEED))]
    shown = len(encoded)
    if fresh_seed is not None:
        fresh = map(encode, task.cases(np.random.RandomState(fresh_seed)))
        encoded += [case for case in fresh if case not in encoded]  # fixed cases come up again
    outcomes = reference(task, encoded, [])
    key = Key(encoded, [outcome.get("value") for outcome in outcomes], shown, _borrowed(outcomes))
    verdict = judge(task, key, outcomes)
    if not verdict.passed:
        raise BrokenReference(f"The reference solution fails its own check.\n{verdict.message}")
    return key


def _borrowed(outcomes: list[Outcome]) -> list[str]:
    return [str(name) for outcome in outcomes[:1] for name in outcome.get("borrowed", [])]


@dataclass
class Examiner:
    """Gives one learner's verdicts. A task's earlier tasks go first, so a mistake costs once."""

    tasks: Mapping[str, Task]
    key_for: Callable[[Task], Key]
    observe: Observer
    book_url: str = BOOK_URL
    verdicts: dict[str, Verdict] = field(default_factory=dict)

    def verdict(self, name: str) -> Verdict:
        if name not in self.verdicts:
            task = self.tasks[name]
            key = self.key_for(task)
            earlier = dict.fromkeys(stand_in.task for stand_in in task.stand_ins)
            failed = [each for each in earlier if not self.verdict(each).passed]
            outcomes = self.observe(task, key.cases, failed)
            # A class makes the same few mistakes, and naming one takes longer than running it.
            seen = hashlib.sha256(marshal.dumps((outcomes, failed, self.book_url), 2)).digest()
            if seen not in key.judged:
                key.judged[seen] = judge(task, key, outcomes, self.book_url, failed)
            self.verdicts[name] = key.judged[seen]
        return self.verdicts[name]


def judge(
    task: Task,
    key: Key,
    outcomes: list[Outcome],
    book_url: str = BOOK_URL,
    failed: Sequence[str] = (),
) -> Verdict:
    """Mark one task. Only a practice case is ever shown."""
    aside = [f"Checked with a working stand-in for your {' and '.join(failed)}."] * bool(failed)
    right = Verdict(task.name, True, lay_out(f"✓ {task.name}: right.", aside))
    # Most right answers give the very same bits, and need no decoding.
    if not task.accepts and outcomes == [{"value": value} for value in key.expected]:
        return right
    with np.errstate(all="ignore"):
        trials = [
            _trial(task, case, expected, outcome)
            for (case, expected), outcome in zip(key.decoded, outcomes, strict=True)
        ]
        practice = trials[: key.shown]
        if uninvited := sorted({*_borrowed(outcomes)} - {*key.borrowed, *task.invites}):
            finding, details = faults.handed_over(uninvited[0]), []
        elif all(trial.ok for trial in trials):
            lost = [t for t in practice if task.keeps_axes and axis_lost(t.actual, t.expected)]
            if not lost:
                return right
            says = "the numbers are right, but an axis of length 1 is lost, as with `squeeze`."
            finding, details = Finding("axis_lost", says), _compared(lost[0])
        elif all(trial.ok for trial in practice):
            says = "it is right on the practice cases, but not on others of the same kind."
            finding, details = Finding("practice_cases_only", says), []
        else:
            finding = _diagnose(task, practice)
            details = _details(task, finding.trial or next(t for t in practice if not t.ok))
    section = finding.section or task.section
    link = section.link(book_url)
    message = lay_out(f"✗ {task.name}: {finding.says}", [*details, *aside, f"See {section}.", link])
    return Verdict(task.name, False, message, finding.name, finding.says, str(section), link)


def _trial(task: Task, case: Case, expected: Any, outcome: Outcome) -> Trial:
    if "fault" in outcome:
        trial = Trial(case, expected, None, Fault(**outcome["fault"]))
    else:
        trial = Trial(case, expected, decode(outcome["value"]))
        trial.ok = holds(
            task.accepts or (lambda t: same(t.actual, expected, task.tolerance)), trial
        )
    if "blank" in outcome and not trial.ok:
        trial.fault = Fault(**outcome["blank"])
    return trial


def _diagnose(task: Task, trials: list[Trial]) -> Finding:
    for trial in trials:
        if trial.fault and trial.fault.kind != "exception":
            plain = faults.explain(trial.fault, task.answer)
            return Finding(plain.name, plain.says, trial=trial)
    finding = recognise(task.mistakes, trials, task.tolerance)
    if not finding and task.diagnose:
        # A value too odd to analyse is still wrong. It only goes unnamed.
        with contextlib.suppress(Exception):
            finding = task.diagnose(trials)
    if finding := finding or _in_general(task, trials):
        return finding
    for trial in trials:
        if trial.fault:
            return replace(faults.explain(trial.fault, task.answer), trial=trial)
    return Finding(None, "the result is not right on this case.")


def _in_general(task: Task, trials: list[Trial]) -> Finding | None:
    """A mistake that can be made in any task, unless the first failure is an error."""
    if next(trial for trial in trials if not trial.ok).fault:
        return None
    if task.accepts:  # it has many right answers, so the reference's is no yardstick
        return recognise(ANYWHERE[:1], trials, task.tolerance)
    return recognise(ANYWHERE, trials, task.tolerance) or pattern(trials, task.tolerance)


def _details(task: Task, trial: Trial) -> list[str]:
    if trial.fault:
        given = [f"The case: {show(trial.case)}."] * (trial.fault.kind in ("exception", "endless"))
        return [*faults.locate(trial.fault), *given]
    if task.describe:
        with contextlib.suppress(Exception):
            return task.describe(trial).split("\n")
        if task.accepts:  # the reference's result is one of many, and may give the puzzle away
            return [f"With {show(trial.case)},", f"yours gave {show(trial.actual)}."]
    return _compared(trial)


def _compared(trial: Trial) -> list[str]:
    shapes = [shape(trial.expected), shape(trial.actual)]
    differ = None not in shapes and shapes[0] != shapes[1] and not isinstance(trial.expected, list)
    wanted, got = (f", of shape {each}" if differ and each else "" for each in shapes)
    return [
        f"With {show(trial.case)},",
        f"the result should be {show(trial.expected)}{wanted}. Yours is {show(trial.actual)}{got}.",
    ]


def lay_out(headline: str, details: list[str]) -> str:
    """Wrapped to fit a terminal or a notebook, though never inside a link or a line of code."""
    wrap = textwrap.TextWrapper(
        88, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    ).fill
    lines = [f"  {line}" if line.startswith("Line ") else wrap(f"  {line}") for line in details]
    return "\n".join([wrap(headline), *lines])
