import re

import pytest

from autograder.content import solution_notebooks
from autograder.notebooks import Cell, read_notebook
from autograder.rubric import items_in
from autograder.untrusted_text import safe_html


@pytest.mark.parametrize("path", solution_notebooks().values(), ids=lambda path: path.stem)
def test_each_exercises_guide_gives_a_rubric_that_adds_up(path):
    (guide,) = (cell for cell in read_notebook(path).cells if cell.is_by_hand)
    assert [item.points for item in items_in(guide)] == [1] * int(guide.points)


@pytest.mark.parametrize(
    ("guide", "items"),
    [
        ("- A list in the answer.", [("Right and complete.", 4)]),
        ("- No.\n\n## Rubric\n1. Line\n   and more\n2. Bias", [("Line and more", 2), ("Bias", 2)]),
        ("Marking guide:\n- Line (3 points)\n- Bias", [("Line", 3), ("Bias", 1)]),
        (
            "**Mark scheme**\n* 1,5 marks: Line\n* [2] Bias\n* Rude: -1 pt",
            [("Line", 1.5), ("Bias", 2), ("Rude", -1)],
        ),
        (
            "=== BEGIN MARK SCHEME ===\n2 points for a line\n=== END MARK SCHEME ===\n- No",
            [("a line", 2)],
        ),
        (
            "Rubric. Half a mark for each:\n- Names two points on it",
            [("Names two points on it", 0.5)],
        ),
    ],
)
def test_a_guide_is_read_however_it_gives_points(guide, items):
    cell = Cell("markdown", guide, metadata={"nbgrader": {"points": 4}})
    assert [(item.text, item.points) for item in items_in(cell)] == items


@pytest.mark.parametrize(
    "typed",
    ["w*x + eta*error*xi", "x**2 + y**2", "(a)*(b)*-c", "w * x * y", "__init__ sets w_ and b_"],
)
def test_arithmetic_stays_as_it_was_typed(typed):
    assert safe_html(typed) == f"<div><p>{typed}</p></div>"


def test_emphasis_and_mathematics_are_set_and_nothing_in_them_runs():
    html = safe_html(
        r"*So* **much**: $\frac{a}{b} < \text{<script>x</script>} \href{javascript:x}{y}$ $\frac$"
    )
    assert {"em", "strong", "math", "mfrac"} <= set(tags := re.findall(r"<(\w+)", html))
    assert "script" not in tags
    assert "href" not in html
