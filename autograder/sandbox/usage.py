"""What a submission's processes use between them, held against the limits."""

import contextlib
import itertools
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil

from autograder import limits

POLL_SECONDS = 0.1
_BACKSTOP = 20  # times the time limit, by the clock


class Stopped(Exception):
    """The learner's code ended its process. The message says how, and may be shown to them."""


class OverLimit(Stopped):
    """By a limit that Jupyter doesn't have."""


class MachineTrouble(Exception):
    """Something went wrong that the learner's code is not known to have caused."""


def out_of_memory() -> OverLimit:
    return OverLimit(f"it used more than {limits.MEMORY_BYTES // limits.MB:,} MB of memory")


class Family:
    """A notebook's process and all that it has started, which are one process group."""

    def __init__(self, pid: int, folders: Sequence[Path]) -> None:
        self.head, self._folders = psutil.Process(pid), folders
        self._memory_at_start = self.head.memory_info().rss
        self._size_at_start = sum(_sizes(folders))

    def members(self) -> list[psutil.Process]:
        """It stops counting past the limit, so that it keeps up with a fork bomb."""
        if sys.platform == "win32":
            return [self.head, *self.head.children(recursive=True)]
        found = [self.head]
        for pid in psutil.pids():
            try:
                if pid != self.head.pid and os.getpgid(pid) == self.head.pid:
                    member = psutil.Process(pid)
                    found += [member] if member.status() != psutil.STATUS_ZOMBIE else []
            except (OSError, psutil.Error):
                continue
            if len(found) > limits.MAX_PROCESSES:
                break
        return found

    def signal(self, number: int) -> None:
        with contextlib.suppress(OSError, psutil.Error):
            if sys.platform != "win32":
                os.killpg(self.head.pid, number)
            elif number != signal.SIGINT:
                for member in self.members():
                    member.kill()

    def check(self, members: list[psutil.Process]) -> None:
        if len(members) > limits.MAX_PROCESSES:
            raise OverLimit(f"it had more than {limits.MAX_PROCESSES} processes at once")
        memory = threads = written = 0
        for member in members:
            with contextlib.suppress(psutil.Error, AttributeError, NotImplementedError, ValueError):
                threads += member.num_threads()
                memory += member.memory_info().rss
                # Counting writes also catches files that were deleted while still open.
                written += member.io_counters().write_bytes
        most = self._memory_at_start + limits.MEMORY_BYTES
        # Forked workers share most of their pages, but finding out which is slow.
        if memory > most and (len(members) == 1 or sum(map(_own_memory, members)) > most):
            raise out_of_memory()
        if threads > limits.MAX_THREADS:
            raise OverLimit(f"it started more than {limits.MAX_THREADS} threads")
        sizes = list(itertools.islice(_sizes(self._folders), limits.MAX_SCRATCH_FILES + 1))
        if len(sizes) > limits.MAX_SCRATCH_FILES:
            raise OverLimit(f"it made more than {limits.MAX_SCRATCH_FILES:,} files")
        if max(written, sum(sizes) - self._size_at_start) > limits.MAX_WRITTEN_BYTES:
            most = limits.MAX_WRITTEN_BYTES // limits.MB
            raise OverLimit(f"it wrote more than {most} MB to disk")


def _own_memory(member: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        memory = member.memory_full_info()
        return int(getattr(memory, "pss", memory.uss))
    return 0


def _sizes(roots: Sequence[Path]) -> Iterator[int]:
    folders = list(map(str, roots))
    while folders:
        with contextlib.suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                yield entry.stat(follow_symlinks=False).st_size


class Clock:
    """Counts time spent working or asleep, but not time spent waiting for a busy machine."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._looked = seconds, time.monotonic()
        self._cpu: float | None = None  # first read at the first poll, which most cells never reach
        self._spent = self._watched = 0.0

    def is_up(self, members: list[psutil.Process]) -> bool:
        now, cpu, asleep = time.monotonic(), 0.0, True
        for member in members:
            with contextlib.suppress(psutil.Error, OSError):
                cpu += sum(member.cpu_times()[:4])  # with its children that have ended
                asleep = asleep and _is_asleep(member)
        # A longer gap means that the grader itself was suspended.
        passed = min(now - self._looked, 3 * POLL_SECONDS)
        if self._cpu is not None:
            worked = max(0.0, cpu - self._cpu)
            self._spent += max(worked, passed) if asleep else worked
        self._cpu, self._looked, self._watched = cpu, now, self._watched + passed
        if self._watched > _BACKSTOP * max(self._seconds, 10):
            raise MachineTrouble("its process was held up, or the machine was too busy to run it")
        return self._spent > self._seconds


def _is_asleep(member: psutil.Process) -> bool:
    if not psutil.LINUX:  # elsewhere a sleeping process counts as running
        return member.status() != psutil.STATUS_STOPPED
    threads = Path(f"/proc/{member.pid}/task").glob("*/stat")
    return all(path.read_bytes().rpartition(b") ")[2][:1] == b"S" for path in threads)
