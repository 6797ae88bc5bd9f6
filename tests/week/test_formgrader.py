"""The formgrader and the written pages, in a real browser."""

import json
import shutil
import signal
import subprocess
import sys

import nbformat
import psutil
import pytest
from browser import browser  # noqa: F401
from traitlets.config import Config
from week import doubling
from week.doubling import cell, hand_in, notebook, read_csv

from autograder.course import Course
from autograder.feedback_files import report_path
from autograder.nbgrader_hooks.defuse import Defuse
from autograder.reporting.export import export
from autograder.reporting.feedback import write_feedback

RUN = "window.ran=1"
MARKUP = f'"></textarea></pre><script>{RUN}</script><img src=x onerror="{RUN}">'
PRINTS = f"from IPython.display import HTML, display\nprint({MARKUP!r})\ndisplay(HTML({MARKUP!r}))"
HOSTILE = notebook(
    f"raise ValueError({MARKUP!r})",
    f"Plain words. {MARKUP} [link](javascript:{RUN}) <iframe srcdoc='<script>top.ran=1</script>'>",
    added=[{**cell("code", PRINTS), "id": "mine"}],
)


def as_stock_nbgrader_leaves_it(course, student):
    """Its autograded notebook keeps the learner's Markdown, outputs, metadata and files."""
    content = json.loads(HOSTILE)
    bundles = [{"text/html": MARKUP}, {"application/javascript": RUN}, {"image/png": MARKUP}]
    bundles.append({"image/svg+xml": f'<svg onload="{RUN}"/>'})
    content["cells"][-1]["outputs"] = [
        {"output_type": "display_data", "data": data, "metadata": {}} for data in bundles
    ]
    content["cells"][-1]["metadata"] = {"nbgrader": {"solution": True, "grade_id": MARKUP}}
    content["cells"][0] |= {"source": MARKUP, "metadata": {"grader": {"origin": "given"}}}
    folder = course.folder("autograded", "ps1", student)
    (folder / "double.ipynb").write_text(json.dumps(content))
    (folder / "page.html").write_text(f"Plain words. {MARKUP}")


@pytest.fixture(scope="module")
def course(graded_once, tmp_path_factory):
    course = Course.open(shutil.copytree(graded_once.root, tmp_path_factory.mktemp("form") / "c"))
    name = f"Eve <img src=x onerror={RUN}>_31_assignsubmission_file/"
    hand_in(course, {f"{name}<img src=x onerror={RUN}>.ipynb": HOSTILE, f"<script>{RUN}": b""})
    doubling.run_grader(course)
    as_stock_nbgrader_leaves_it(course, "ed-15")
    return course


@pytest.fixture(scope="module")
def server(course):
    script = (
        "import pathlib, sys; from autograder import course, formgrader;"
        "formgrader.open_formgrader(course.Course.open(pathlib.Path(sys.argv[1])), 0, False)"
    )
    command = [sys.executable, "-c", script, course.root]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.address = process.stdout.readline().split()[-1]
            yield process
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            if process.poll() is None:
                process.kill()


@pytest.fixture
def tab(browser):  # noqa: F811
    context = browser.new_context()
    # The formgrader asks a CDN for MathJax.
    context.route("https://**", lambda route: route.abort())
    yield context.new_page()
    context.close()


def open_submission(tab, server, course, student):
    query = """SELECT n.id FROM submitted_notebook n
        JOIN submitted_assignment a ON a.id = n.assignment_id WHERE a.student_id LIKE ?"""
    [(submission,)] = doubling.execute(course, query, student)
    tab.goto(server.address)
    tab.get_by_role("link", name="ps1").wait_for()
    tab.goto(f"{server.address.split('/gradebook')[0]}/submissions/{submission}/")
    tab.wait_for_function("formgrader.grades?.loaded && formgrader.comments?.loaded")


def test_it_listens_on_this_machine_alone_and_wants_the_token(server, tab):
    listening = [each for each in server.net_connections() if each.status == psutil.CONN_LISTEN]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    tab.goto(server.address.split("?")[0])
    assert "/login" in tab.url


def test_a_mark_given_there_reaches_the_feedback_and_the_export(course, server, tab, tmp_path):
    open_submission(tab, server, course, "cy-13")
    for field, text in [("#why", "2.5"), ("#why-comment", "Say which line.")]:
        with tab.expect_response(lambda response: response.request.method == "PUT"):
            tab.fill(field, text)
            tab.locator(field).blur()
    write_feedback(course, "ps1")
    export(course, "ps1", tmp_path / "marks.csv")
    assert read_csv(tmp_path / "marks.csv")["cy-13"]["score"] == "8.5"
    tab.goto((course.folder("feedback", "ps1", "cy-13") / "double.html").as_uri())
    assert tab.inner_text(".total strong") == "8.5"
    assert "Say which line." in tab.inner_text(".comment")


@pytest.mark.parametrize("student", ["eve%", "ed-15"])
def test_nothing_of_a_learners_runs_there(course, server, tab, student):
    open_submission(tab, server, course, student)
    assert tab.inner_text(".nbgrader_cell .rendered_html >> nth=0").startswith("Plain words.")
    assert tab.evaluate("window.ran") is None
    assert tab.locator("[href^='javascript:window'], iframe, [onerror]").count() == 0


def test_defusing_twice_changes_nothing(course):
    defuse = Defuse(config=Config({"CourseDirectory": {"root": str(course.root)}}))
    about = {"submission_id": "1", "assignment_id": "ps1", "notebook_id": "double"}
    once = nbformat.writes(defuse.preprocess(nbformat.reads(HOSTILE, 4), about)[0])
    assert nbformat.writes(defuse.preprocess(nbformat.reads(once, 4), about)[0]) == once


def test_nor_does_a_page_that_they_handed_in(course, server, tab):
    open_submission(tab, server, course, "ed-15")
    tab.goto(f"{tab.url}page.html")
    assert "Plain words." in tab.inner_text("body")
    assert tab.evaluate("window.ran") is None


def test_the_written_pages_hold_no_script_fetch_nothing_and_fit_a_phone(course, tab):
    write_feedback(course, "ps1")
    pages = [*course.root.glob("feedback/e*/ps1/double.html"), report_path(course, "ps1")]
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.set_viewport_size({"width": 390, "height": 800})
    for page in pages:
        tab.goto(page.as_uri())
        assert RUN in tab.inner_text("body")
        assert tab.locator("script, iframe, [onerror], [href^='javascript']").count() == 0
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
    assert requests == [page.as_uri() for page in pages]
    assert len(pages) == 3


def test_its_list_and_its_feedback_button_take_off_the_late_penalty(course, server, tab):
    (course.root / "deadlines.toml").write_text("percent_per_day = 50")
    tab.goto(server.address)
    tab.goto(f"{server.address.split('/gradebook')[0]}/manage_submissions/ps1")
    row = tab.get_by_role("row").filter(has_text="bob-12")
    assert "1.5 / 10" in row.inner_text()
    with tab.expect_response(lambda response: "generate_feedback" in response.url):
        row.locator(".generate-feedback a").click()
    (course.root / "deadlines.toml").unlink()
    page = course.folder("feedback", "ps1", "bob-12") / "double.html"
    assert "<strong>1.5</strong>" in page.read_text(encoding="utf-8")
