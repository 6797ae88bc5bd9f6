"""Where one learner stands. The final mark is worked out from the facts and from today's rules."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.files import digest
from autograder.gradebook.records import Doubt, Record, TaskResult
from autograder.gradebook.results import Mark, Result
from autograder.lms.ledger import Receipt, shelf_of
from autograder.lms.roster import Learner
from autograder.notice import figure

from .lateness import Lateness

IMPOSSIBLE = "impossible"
_ABOUT_A_TEST = ("work", "run", "never given")  # and so settled by overriding it


@dataclass(frozen=True)
class Total:
    """A final mark that the instructor has set outright, while `attempt` was the latest."""

    score: float
    reason: str
    by: str
    attempt: str


@dataclass
class Standing:
    """`accepted` holds the ids of doubts that are settled, and `waivers` tasks as NOTEBOOK/TASK."""

    assignment: str
    learner: Learner
    result: Result
    not_graded: str | None
    accepted: Collection[str] = ()
    waivers: Collection[str] = ()
    twins: Collection[str] = ()  # other ids that differ only by case
    total: Total | None = None
    disputes: Mapping[str, Any] = field(default_factory=dict)
    out_of: Mapping[str, list[float]] = field(default_factory=dict)  # marks with their old points
    lateness: Lateness = field(default_factory=Lateness)

    @property
    def attempt(self) -> str:
        """Names what they last handed in. Mending it, or sending it again by email, doesn't."""
        last = self.receipt.attempts[-1] if self.receipt and self.receipt.attempts else None
        return (last.stands_for or last.content) if last else self.record.content

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def name(self) -> str:
        return self.learner.name

    @property
    def receipt(self) -> Receipt | None:
        return self.learner.receipt

    @property
    def record(self) -> Record:
        return self.result.record or Record()

    @property
    def marks(self) -> list[Mark]:
        return [] if self.not_graded else self.result.marks

    @cached_property
    def never_given(self) -> set[str]:
        added = {t for d in self.record.doubts if d.kind == "never given" for t in d.tasks}
        return {mark.key for mark in self.marks if mark.key in added and mark.manual is None}

    @cached_property
    def waived(self) -> list[Mark]:
        return [m for m in self.marks if m.key in self.waivers and m.key in self.never_given]

    @property
    def awaiting(self) -> list[str]:
        return [] if self.total else [mark.task for mark in self.marks if mark.score is None]

    @property
    def points(self) -> float:
        """The sum of the marks so far."""
        return sum(mark.score or 0 for mark in self.marks)

    @property
    def scale(self) -> float:
        """With tasks waived, the others count for the whole."""
        whole = sum(mark.max_score for mark in self.marks)
        rest = whole - sum(mark.max_score for mark in self.waived)
        return whole / rest if rest else 1.0

    @property
    def earned(self) -> float:
        """So far, and before any penalty."""
        return self.total.score if self.total else self.points * self.scale

    @property
    def penalty(self) -> float:
        return 0.0 if self.not_graded or self.total else self.lateness.penalty * self.scale

    @property
    def so_far(self) -> float:
        return max(0.0, self.earned - self.penalty)

    @property
    def score(self) -> float | None:
        """The final mark, once there is one that we are sure of."""
        return self.so_far if self.status == "graded" else None

    @property
    def status(self) -> str:
        if self.not_graded and not self.total:
            return "not graded"
        return "awaiting a mark" if self.awaiting else "flagged" if self.doubts else "graded"

    @property
    def taken_off(self) -> dict[str, float]:
        """By notebook: what has to come off the sum of its marks to give the final mark."""
        sums: Counter[str] = Counter()
        for mark in self.result.marks if self.total else self.marks:
            sums[mark.notebook] += mark.score or 0  # type: ignore[assignment]
        whole = sum(sums.values())
        shares = {name: part / whole if whole else 1 / len(sums) for name, part in sums.items()}
        return {name: share * (whole - self.so_far) for name, share in shares.items()}

    @property
    def repairs(self) -> list[str]:
        return (self.receipt.in_use.repairs if self.receipt else []) + self.record.repairs

    @cached_property
    def doubts(self) -> list[Doubt]:
        """Those that could change the mark, and that nobody has settled. They hold it back."""
        if self.not_graded and not self.total:
            return []
        settled = {m.key for m in self.marks if m.manual is not None or m in self.waived}
        return [
            doubt
            for doubt in self._every_doubt()
            if not (doubt.kind in _ABOUT_A_TEST and doubt.tasks and settled.issuperset(doubt.tasks))
            and (doubt.kind == IMPOSSIBLE or self.id_of(doubt) not in self.accepted)
        ]

    def id_of(self, doubt: Doubt) -> str:
        """Settling a doubt about one attempt doesn't settle it for the next."""
        return digest(doubt.says, self.record.content)

    def _every_doubt(self) -> Iterator[Doubt]:
        if total := self.total:
            if total.attempt != self.attempt:
                yield Doubt("total", "They have handed in again since their total was set.")
            return
        yield from self.record.doubts
        for name, dispute in self.disputes.items():
            task = dispute["question"].partition("/")[2]
            kind = "changed since" if dispute["is_outdated"] else "disagreement"
            says = "is for an answer that has changed" if dispute["is_outdated"] else "disagrees"
            yield Doubt(
                kind, f"{dispute['by']}'s mark for {task} {says}.", [dispute["question"]], [name]
            )
        # A file that was left out can't have cost anything if nothing was lost.
        lost_some = any(mark.auto is not None and mark.auto < mark.max_score for mark in self.marks)
        shelf = shelf_of(self.student, self.assignment)
        for doubt in self.receipt.doubts(shelf) if self.receipt else []:
            if doubt.kind != "files" or lost_some:
                yield doubt
        if self.lateness.doubt:
            yield Doubt("time", self.lateness.doubt)
        for twin in self.twins:
            yield Doubt(
                "work", f"submitted/ has a folder for {twin} too, who may be the same person."
            )
        for mark in self.marks:
            base, extra = (mark.score or 0) - (mark.extra or 0), mark.extra or 0
            given, old = self.out_of.get(mark.key, (0, mark.max_score))
            if not 0 <= round(base, 6) <= mark.max_score or (mark.score or 0) < 0:
                says = f"{mark.task} has {figure(mark.score or 0)} out of {figure(mark.max_score)}."
                yield Doubt(IMPOSSIBLE, f"{says} Correct that mark.", [mark.key])
            elif given == mark.manual and old != mark.max_score:
                says = f"{mark.task} got {figure(given)} out of {figure(old)}, and is now out of"
                yield Doubt("points", f"{says} {figure(mark.max_score)}.", [mark.key])
            elif extra > mark.max_score > 0:
                says = f"{mark.task} has {figure(extra)} extra, on {figure(mark.max_score)} points."
                yield Doubt("extra", says, [mark.key])

    @property
    def why_blank(self) -> str:
        if self.not_graded and not self.total:
            notes = self.receipt.in_use.notes if self.receipt else []
            return " ".join(["Not graded.", self.not_graded, *notes])
        awaits = [f"Awaits a mark by hand for {', '.join(self.awaiting)}."] if self.awaiting else []
        return " ".join([*awaits, *(doubt.says for doubt in self.doubts)])

    @property
    def late_note(self) -> str:
        costs = f" The penalty is {figure(self.penalty)}." if self.penalty else ""
        return "" if self.total else self.lateness.says + costs

    def outcome_of(self, mark: Mark) -> str:
        """One of right, partly, wrong, waiting, and changed for a test that is overridden."""
        if mark.score is None or mark.key in self.never_given:
            return "waiting"
        if self.check_of(mark) and mark.manual not in (None, mark.auto):
            return "changed"
        if (check := self.check_of(mark)) and not check.passed and not mark.score:
            return "wrong"  # even where the task carries no points
        return "right" if mark.score >= mark.max_score else "partly" if mark.score > 0 else "wrong"

    def check_of(self, mark: Mark) -> TaskResult | None:
        """What the check said, unless nbgrader has since come to another mark."""
        for task in self.record.tasks:
            if (task.notebook, task.task) == (mark.notebook, mark.task):
                agrees = task.passed == (mark.auto == mark.max_score) or not mark.max_score
                return task if agrees and mark.key not in self.never_given else None
        return None

    def __str__(self) -> str:
        return f"{self.name} ({self.student})" if self.name != self.student else self.student
