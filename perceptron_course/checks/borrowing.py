"""Notice when an answer hands its work to the book's models, or to the checks' own code."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

MODELS, CHECKS, LIBRARY, LEARNER = "models", "checks", "library", "learner"
HOLDS_CHECKS = "__holds_checks__"  # is set in an instructor's file of checks
_PACKAGE, _STANDARD = Path(__file__).parents[1], Path(os.__file__).parent


def place_of(frame: FrameType) -> str:
    """Whose code it runs. After `%run -i`, only the code itself knows its file."""
    if frame.f_globals.get(HOLDS_CHECKS):
        return CHECKS
    return _place_of(frame.f_globals.get("__file__") or frame.f_code.co_filename)


@cache
def _place_of(file: str) -> str:
    path = Path(file)
    if path.is_relative_to(_PACKAGE / "models"):
        return MODELS
    if path.is_relative_to(_PACKAGE / "checks" / "exercises"):
        return CHECKS
    is_installed = path.is_relative_to(_STANDARD) or "-packages" in str(path)
    return LIBRARY if is_installed or path.is_relative_to(_PACKAGE) else LEARNER


class Borrowing:
    """`names` are the functions and classes that were reached. What is `lent` doesn't count."""

    def __init__(self, lent: Iterable[Any], probing: FrameType) -> None:
        self.names: set[str] = set()
        self._probing = probing
        parts = [part for each in lent for part in (each, *_methods(each))]
        self._lent = {part.__code__ for part in parts if hasattr(part, "__code__")}

    def on_call(self, frame: FrameType, *_: object) -> None:
        place = place_of(frame)
        if place == MODELS or (place == CHECKS and not _is_handed_in(frame.f_code)):
            name = frame.f_code.co_qualname.partition(".")[0]
            if name != "<module>" and self._is_the_answers_doing(frame, place):
                self.names.add(name)

    def _is_the_answers_doing(self, frame: FrameType, place: str) -> bool:
        while frame.f_code not in self._lent:
            if frame.f_back is None or frame.f_back is self._probing:
                # With no code of the learner's between, as after `fit = Book.fit`.
                return place == MODELS or frame.f_back is None
            frame = frame.f_back
            caller = place_of(frame)
            if caller == LEARNER:
                return True
            if caller == MODELS or (caller == place and not _is_handed_in(frame.f_code)):
                return False
        return False


def _methods(value: Any) -> list[Any]:
    """Without those that a stand-in inherits from the answer."""
    kinds = (kind for kind in getattr(value, "__mro__", ()) if kind.__module__ == value.__module__)
    return [each for kind in kinds for each in vars(kind).values()]


def _is_handed_in(code: CodeType) -> bool:
    """A function that a probe made for the answer to call, or an operator of its argument."""
    return "<locals>" in code.co_qualname or code.co_name.endswith("__")
