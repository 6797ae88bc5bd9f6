"""Time the marking desk in a real browser, and the search for copies."""

import shutil
import signal
import subprocess
import time
from typing import Any

from playwright.sync_api import sync_playwright

from autograder.copying.search import signs_of_copying
from autograder.reporting.class_marks import class_marks

# From the key press until the frame in which another answer has been drawn.
_NEXT_ANSWER = """async () => {
  const answer = document.getElementById("answer"), press = (key) =>
    answer.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  press("1");
  await drawn();
  const shown = answer.firstChild, start = performance.now();
  press("Enter");
  do await drawn(); while (answer.firstChild === shown);
  return performance.now() - start;
}"""


def desk_times(command: list[str], answers: int) -> tuple[float, list[float]]:
    """Seconds from the command to the first answer, and milliseconds to each next one."""
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                tab.goto(server.stdout.readline().split()[-1] if server.stdout else "")
                tab.locator("#answer .written").wait_for()
                opened, waits = time.perf_counter() - start, []
                for _ in range(answers):
                    tab.wait_for_timeout(100)  # far quicker than anyone reads
                    waits.append(tab.evaluate(_NEXT_ANSWER))
            finally:
                server.send_signal(signal.SIGINT)
    return opened, waits


def copying_seconds(room: Any) -> float:
    start = time.perf_counter()
    signs_of_copying(class_marks(room.course, room.assignment))
    return time.perf_counter() - start
