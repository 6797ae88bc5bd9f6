"""What came of one cell. Each field is checked, as it may come from the learner's process."""

from dataclasses import dataclass, field
from typing import Any

from autograder.sandbox.obstacles import KINDS, Obstacle
from autograder.sandbox.usage import Stopped, out_of_memory
from perceptron_course.checks import Verdict


@dataclass(frozen=True)
class Error:
    name: str
    message: str
    line: int = 0
    learner_line: str = ""


@dataclass
class Ran:
    """`value` is the text of its result, and `report` what a test itself wrote to stderr.

    `skipped` holds line numbers. `signs` hint at a failure, as a shell line's exit code does.
    """

    finished: bool = False
    error: Error | None = None
    stopped: str = ""
    value: str = ""
    number: float | None = None
    stdout: str = ""
    stderr: str = ""
    report: str = ""
    figures: list[str] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    signs: set[str] = field(default_factory=set)
    changed_hooks: bool = False
    verdict: Verdict | None = None

    @classmethod
    def from_reply(cls, reply: dict[str, Any]) -> "Ran":
        if reply["overran"] and "finished" not in reply:
            raise Stopped(reply["overran"])
        ran = cls(reply["finished"] is True and not reply["overran"], stopped=reply["overran"])
        ran.value, ran.stdout, ran.stderr, ran.report = (_text(reply[key]) for key in _TEXTS)
        ran.number = None if reply["number"] is None else float(reply["number"])
        ran.figures = [_text(figure, 2_000_000) for figure in reply["figures"][:8]]
        ran.skipped = [int(line) for line in reply["skipped"][:10]]
        ran.obstacles, ran.changed_hooks = obstacles_of(reply), bool(reply["changed_hooks"])
        ran.signs = {_text(sign, 80) for sign in reply["signs"][:5]}
        if (error := reply["error"]) and not ran.stopped:
            if error["fatal"]:
                raise out_of_memory()
            name, message = _text(error["name"], 80), _text(error["message"])
            ran.error = Error(name, message, int(error["line"]), _text(error["learner_line"], 200))
        return ran


def obstacles_of(reply: dict[str, Any]) -> list[Obstacle]:
    known = (each for each in reply["obstacles"][:10] if each["kind"] in KINDS)
    return [Obstacle(each["kind"], _text(each["detail"], 200)) for each in known]


_TEXTS = ("value", "stdout", "stderr", "report")


def _text(value: object, most: int = 25_000) -> str:
    return str(value)[:most].encode(errors="replace").decode()
