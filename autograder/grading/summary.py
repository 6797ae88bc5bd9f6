"""What `grade` tells the instructor when it has finished."""

from dataclasses import dataclass

from autograder.gradebook.results import Result
from autograder.notice import Notice


@dataclass
class Summary:
    assignment: str
    graded: int
    results: list[Result]
    warnings: list[str]

    def lines(self) -> list[str]:
        if not self.results:
            return [f"Nobody has handed in {self.assignment}. Name a download to take in."]
        unchanged = len(self.results) - self.graded
        notice = Notice(f"{self.assignment}: {self.graded} new or changed, {unchanged} unchanged.")
        records = [(result.student, result.record) for result in self.results if result.record]
        sections = {
            "Repaired, at no cost": [(who, record.repairs) for who, record in records],
            "Also noted": [(who, record.notes) for who, record in records],
            "Cleared by a resubmission": [(who, record.cleared) for who, record in records],
            "Flagged for you to look at": [(who, record.flags) for who, record in records],
            "Not graded": [(r.student, [r.not_graded]) for r in self.results if r.not_graded],
        }
        for heading, notes in sections.items():
            notice.add(heading, *(f"{who}: {' '.join(said)}"[:600] for who, said in notes if said))
        marked = [result.marks for result in self.results if not result.not_graded]
        if awaiting := sum(any(mark.score is None for mark in marks) for marks in marked):
            notice.closing.append(f"Awaiting a mark by hand: {awaiting}. Run `formgrader`.")
        notice.closing += self.warnings
        return notice.lines()
