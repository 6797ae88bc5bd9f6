"""Tell a test's own report on stderr from a warning, a progress bar or the learner's printing."""

import os
import re
import sys
from types import CodeType, FrameType
from typing import Literal

Author = Literal["test", "harmless", "unknown"]

_BAR = re.compile(r"\r[^\n]*")
_HARMLESS = ("warnings", "_py_warnings", "tqdm", "progressbar", "fastprogress", "alive_progress")


class Authors:
    """Notes whose cell made each piece of code, and reads the stack when something is written."""

    def __init__(self) -> None:
        self._files: set[str] = set()
        self._code: dict[int, tuple[CodeType, str]] = {}
        self._unopened: list[tuple[CodeType, str]] = []

    def note(self, code: CodeType, role: str) -> None:
        self._unopened.append((code, role))

    def note_file(self, name: str) -> None:
        """One that the learner handed in, or wrote."""
        self._files.add(os.path.abspath(name))  # noqa: PTH100

    def role_of(self, code: CodeType) -> str | None:
        """None for a library's code, or for a file of the instructor's."""
        while self._unopened:
            each, role = made = self._unopened.pop()
            self._code[id(each)] = made
            self._unopened += [(c, role) for c in each.co_consts if isinstance(c, CodeType)]
        if id(code) in self._code:
            return self._code[id(code)][1]
        is_learners = os.path.abspath(code.co_filename) in self._files  # noqa: PTH100
        return "learner" if is_learners else None

    def of_write(self, text: str) -> Author:
        frame: FrameType | None = sys._getframe(3)  # above this, the listener and `write`
        is_unittest = frame and frame.f_globals.get("__name__") == "unittest.runner"
        # unittest reports success on stderr too, and a progress bar goes back over its line.
        if (is_unittest and not text.startswith("FAILED")) or _BAR.fullmatch(text):
            return "harmless"
        is_logged = False
        while frame:
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            role = self.role_of(frame.f_code)
            if role == "test":
                return "test"
            if role == "learner" or (role is None and package in _HARMLESS):
                return "harmless"
            if is_logged and "-packages" in frame.f_code.co_filename:  # a library's own log
                return "harmless"
            is_logged, frame = package == "logging", frame.f_back
        return "unknown"
