"""Keep the start of what a cell prints, from Python and from the programs that it starts."""

import io
import os
import tempfile
from collections.abc import Callable

from autograder.limits import KEPT_OUTPUT_CHARS


class Stream(io.TextIOBase):
    """Stands for `sys.stdout` or `sys.stderr`. `listen` hears each write, and says if it counts."""

    encoding = "utf-8"

    def __init__(self, descriptor: int, listen: Callable[["Stream", str], bool]) -> None:
        self._descriptor, self._listen = descriptor, listen
        self._parts: list[str] = []
        self._length = self._pid = 0

    def catch_programs(self) -> None:
        """Call it in the process that runs the cells."""
        self._pid = os.getpid()
        self._file = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        os.dup2(self._file.fileno(), self._descriptor)

    def fileno(self) -> int:
        return self._descriptor

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Later cells still need it."""

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        counts = bool(text) and self._listen(self, text)
        if self._pid and os.getpid() != self._pid:  # a forked worker, whose memory is its own
            os.write(self._descriptor if counts else 1, text.encode(errors="replace"))
        elif text:
            self.keep(text)
        return len(text)

    def keep(self, text: str) -> None:
        if self._length < KEPT_OUTPUT_CHARS:
            self._parts.append(text[: KEPT_OUTPUT_CHARS - self._length])
        self._length += len(text)

    def from_programs(self) -> str:
        """What they have written since this was last asked."""
        if not self._pid or not os.fstat(self._file.fileno()).st_size:
            return ""
        self._file.seek(0)
        data = self._file.read(KEPT_OUTPUT_CHARS)
        self._file.truncate(0)
        return data.decode(errors="replace")

    def take(self) -> str:
        if self._length > KEPT_OUTPUT_CHARS:
            self._parts.append(f"\n[cut: {self._length:,} characters in all]\n")
        text, self._parts, self._length = "".join(self._parts), [], 0
        return text
