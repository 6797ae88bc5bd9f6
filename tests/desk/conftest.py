"""A made-up class with a written question and a plot, and a desk to mark them at."""

import contextlib
import shutil
import signal
import subprocess

import pytest
from browser import axe, browser  # noqa: F401
from classroom import CLI, CONFINED, Classroom, answer, check, given, make_own
from week.doubling import cell, hand_in

GUIDE = """It is linear.

**Marking guide.** One point for each of these:

- Names the line.
- Names the *updates*.
- Says that epochs don't help.
"""
MARKUP = '</script></textarea><script>window.ran=1</script><img src=x onerror="window.ran=1">'
ESSAYS = {
    "Ada Quill_101": "No straight line can separate the two moons.",
    "Bob Rook_102": "It needs more epochs. Signed, Bob Rook (bob-rook), with Ada Quill.",
    "Cy Stone_103": "No  straight line can\nseparate the two moons.",
    "Di Thorn_104": f"With $w^2$, w*x + eta*error*xi stays wrong. {MARKUP}",
    "Ed Umber_105": "No straight line can separate moons, ever.",
    "Flo Vane_106": "YOUR ANSWER HERE",
}
PLOT = "import matplotlib.pyplot as plt\nprint('drawn'); plt.plot([1, 2]);"


def work(room, essay, code="two = 2"):
    return bytes(room.released().write("why", essay).write("a", code).write("plot", PLOT))


def moodle(who, name="hw.ipynb"):
    return f"{who}_assignsubmission_file/{name}"


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory):
    room = make_own(
        tmp_path_factory.mktemp("desk") / "course",
        answer("a", "two = 2"),
        check("t", "assert two == 2", 2),
        given(None, "## Why\n\nWhy does it *fail*?", "markdown"),
        cell("markdown", GUIDE, "why", 3, solution=True),
        given(None, "Plot it.", "markdown"),
        answer("plot", PLOT, 1),
    )
    hand_in(room.course, {moodle(who): work(room, text) for who, text in ESSAYS.items()}, "hw")
    room.grade()
    return room


@pytest.fixture
def room(graded_class, tmp_path):
    return Classroom(shutil.copytree(graded_class.root, tmp_path / "course"), "hw", "hw")


def mark_command(room, *more):
    return [*CLI, "mark", "hw", "--course", str(room.root), *map(str, more)]


@contextlib.contextmanager
def serving(room):
    command = mark_command(room, "--no-browser", *([] if CONFINED else ["--unconfined"]))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.address = server.stdout.readline().split()[-1]
            yield server
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.wait(10)
            finally:
                server.kill()


@pytest.fixture
def context(browser):  # noqa: F811
    """A laptop. Nothing may go wrong in a script, and nothing may leave this machine."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 650}), []
    context.set_default_timeout(20_000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on(
        "request",
        lambda sent: (
            sent.url.startswith(("http://127.0.0.1", "file:", "data:", "blob:"))
            or faults.append(sent.url)
        ),
    )
    yield context
    context.close()
    assert not faults


@pytest.fixture
def server(room):
    with serving(room) as running:
        yield running


def open_tab(context, address):
    tab = context.new_page()
    tab.goto(address)
    tab.locator("#answer .written, #answer .code, #view h2").first.wait_for()
    return tab


@pytest.fixture
def tab(context, server):
    return open_tab(context, server.address)
