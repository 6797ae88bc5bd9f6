"""What `grade` tells the instructor when it has finished."""

from dataclasses import dataclass

from autograder.gradebook.results import Result
from autograder.notice import Notice, figure
from autograder.reporting.class_marks import HELD, ways_forward
from autograder.reporting.standing import Standing


@dataclass
class Summary:
    assignment: str
    graded: int
    standings: list[Standing]
    moved: list[str]
    warnings: list[str]

    @property
    def results(self) -> list[Result]:
        return [standing.result for standing in self.standings]

    def lines(self) -> list[str]:
        if not self.standings:
            nobody = f"Nobody has handed in {self.assignment}. Name a download to take in."
            return Notice(nobody, closing=self.warnings).lines()
        unchanged = len(self.standings) - self.graded
        notice = Notice(f"{self.assignment}: {self.graded} new or changed, {unchanged} unchanged.")
        for each in self.standings:
            for heading, said in {
                "Repaired, at no cost": each.record.repairs,
                "Also noted": each.record.notes,
                "Set aside until that answer comes back": each.record.set_aside,
                HELD: [doubt.says for doubt in each.doubts if doubt.kind != "time"],
                "Not graded": [each.not_graded] if each.not_graded else [],
            }.items():
                notice.lists.setdefault(heading, [])
                notice.add(heading, *([f"{each.student}: {' '.join(said)}"[:700]] if said else []))
        notice.add("Marks that moved", *self.moved)
        if awaiting := sum(bool(standing.awaiting) for standing in self.standings):
            notice.closing.append(f"Awaiting a mark by hand: {awaiting}. Run `mark`.")
        notice.closing += [*ways_forward(self.standings), *self.warnings]
        return notice.lines()


def moved_marks(before: list[Result], after: list[Result]) -> list[str]:
    """Automatic marks that changed, though the work didn't."""
    earlier, moved = {result.student: result for result in before}, []
    for now in after:
        then = earlier.get(now.student)
        if not then or (then.record and now.record and then.record.content != now.record.content):
            continue
        old = {(mark.notebook, mark.task): mark.auto for mark in then.marks}
        for mark in now.marks:
            if (was := old.get((mark.notebook, mark.task))) not in (None, mark.auto):
                new = "no mark" if mark.auto is None else figure(mark.auto)
                moved.append(f"{now.student}: {mark.task}, from {figure(was or 0)} to {new}")
    return moved
