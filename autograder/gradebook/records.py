"""What the grader knows about a submission that nbgrader's tables have no field for."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.errors import CourseError

FORMAT = 2


@dataclass(frozen=True)
class TaskResult:
    """One automatic test. All of it may be shown to the learner: nothing hidden is in it."""

    notebook: str
    task: str
    passed: bool
    message: str = ""
    mistake: str | None = None
    says: str = ""
    section: str = ""
    link: str = ""


@dataclass(frozen=True)
class Doubt:
    """A reason why a person might change the mark. It is for the instructor's eyes only.

    `tasks` are those that it is about, as NOTEBOOK/TASK. With none, it is about the whole.
    """

    kind: str
    says: str
    tasks: Sequence[str] = ()


@dataclass
class Record:
    """`repairs` cost nothing. `notes` tell of what may have cost marks, but rightly.

    `answers` holds a digest for each graded cell of what its mark depends on, so that a
    resubmission clears just the manual marks that it outdates. `cleared` keeps those marks.
    """

    fingerprint: str = ""
    not_graded: str | None = None
    tasks: list[TaskResult] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    cleared: list[str] = field(default_factory=list)
    content: str = ""
    answers: dict[str, str] = field(default_factory=dict)

    @property
    def flags(self) -> list[str]:
        return [doubt.says for doubt in self.doubts]

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **vars(self)}, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Record":
        fields = json.loads(text)
        if (version := fields.pop("format")) > FORMAT:
            raise CourseError("This gradebook was written by a newer release. Upgrade to open it.")
        fields = _from_format_1(fields) if version == 1 else fields
        tasks = [TaskResult(**task) for task in fields["tasks"]]
        doubts = [Doubt(d["kind"], d["says"], tuple(d["tasks"])) for d in fields["doubts"]]
        return cls(**{**fields, "tasks": tasks, "doubts": doubts})


def _from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    doubts = [{"kind": "work", "says": flag, "tasks": []} for flag in fields.pop("flags")]
    return {**fields, "doubts": doubts}
