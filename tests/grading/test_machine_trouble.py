"""The machine's trouble is never a mark."""

import contextlib
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import psutil
import pytest
from classroom import CLI, FULL, RIGHT_UPDATE, needs_confinement, right, scores

from autograder.sandbox import usage

pytestmark = needs_confinement


def slow(*more):
    """Right work, which says when its function is first at work in a test."""
    head, rest = RIGHT_UPDATE.split("\n", 1)
    waits = "if not os.path.exists('started'): open('started', 'w'); time.sleep(0.5)"
    lines = [f"import os, time\n{head}", *more, waits]
    return right().write("update", "\n    ".join(lines) + f"\n{rest}")


def at_work(parent):
    for child in parent.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if Path(child.cwd(), "started").exists():
                yield child


@contextlib.contextmanager
def meddling(action, times):
    """Do something to each of the first few workers that reach the test."""
    met, done = [], threading.Event()

    def watch():
        while len(met) < times and not done.wait(0.01):
            for child in set(at_work(psutil.Process())) - set(met):
                met.append(child)
                action(child)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield met
    finally:
        done.set()
        watcher.join()


def hold(child):
    child.suspend()
    time.sleep(3)
    child.resume()


@pytest.mark.parametrize(
    "action",
    [
        psutil.Process.kill,
        psutil.Process.terminate,
        lambda child: child.send_signal(signal.SIGINT),
        lambda child: child.send_signal(signal.SIGSEGV),
        lambda child: child.parent().kill(),
        hold,
    ],
    ids=["killed", "terminated", "interrupted", "crashed", "server killed", "held"],
)
def test_a_worker_that_is_meddled_with_costs_nothing(plain, action):
    with meddling(action, 1) as met:
        result = plain.grade_all({"a": slow()})["a"]
    assert met
    assert (scores(result), result.record.doubts) == (FULL, [])


def test_if_it_recurs_the_work_is_not_graded_and_is_tried_next_time(plain):
    with meddling(psutil.Process.kill, 99):
        result = plain.grade_all({"a": slow()})["a"]
    assert "from outside" in result.not_graded
    assert result.marks == []
    assert scores(plain.grade()["a"]) == FULL


def test_a_full_disk_is_no_mark(plain):
    result = plain.grade_all({"a": slow("raise OSError(28, os.strerror(28))")})["a"]
    assert "No space left" in result.not_graded


def test_time_while_the_grader_was_suspended_does_not_count(monkeypatch):
    clock, sleeper = usage.Clock(2), psutil.Popen(["sleep", "9"])
    clock.is_up([sleeper])
    later = time.monotonic() + 3600
    monkeypatch.setattr(usage.time, "monotonic", lambda: later)
    assert not clock.is_up([sleeper])
    sleeper.kill()
    sleeper.wait(None)


def test_nothing_outlives_a_killed_grader(plain):
    plain.hand_in("a", slow("os.system('sleep 60 & sleep 60 &')"))
    with psutil.Popen(
        [*CLI, "grade", "ps1", "--course", plain.root], stdout=subprocess.DEVNULL
    ) as grader:
        while len(family := list(at_work(grader))) < 3:
            assert grader.poll() is None
        os.kill(grader.pid, signal.SIGKILL)
    _, alive = psutil.wait_procs(family, timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
