import re

import pytest
from week.doubling import RIGHT, execute, hand_in, mark_essay, read_csv, run_grader

from autograder.course import Course
from autograder.errors import CourseError
from autograder.reporting.class_marks import class_marks
from autograder.reporting.deadlines import TEMPLATE, Deadline, read_deadline
from autograder.reporting.export import export

# gus earned 10, and handed in at 12:00 UTC on 17 January. 0031 earned 10, at 23:10:05 on the
# 15th by Blackboard's clock. bob-12 earned 3, and Canvas says LATE.
POLICY = "percent_per_day = 10\n[ps1]\ndue = 2027-01-15 12:00:00\n"


def scores(course, deadlines=None):
    if deadlines is not None:
        (course.root / "deadlines.toml").write_bytes(deadlines.encode())
    found = {s.student: s.score for s in class_marks(Course.open(course.root), "ps1").standings}
    return pytest.approx([found["gus"], found["0031"], found["bob-12"]])


@pytest.mark.parametrize(
    ("deadlines", "expected"),
    [
        (TEMPLATE, [10, 10, 3]),
        (POLICY, [8, 9, 2.7]),
        ("\ufeff" + POLICY.replace("\n", "\r\n"), [8, 9, 2.7]),
        (POLICY.replace("12:00:00", "11:59:59"), [7, 9, 2.7]),
        (POLICY.replace(" 12:00:00", ""), [8, 10, 2.7]),
        (POLICY.replace("2027-01-15 12:00:00", '"2027-01-17T13:00+01:00"'), [10, 10, 2.7]),
        (POLICY + "percent_per_day = 60", [0, 4, 1.2]),
        (POLICY + "zero_after_days = 1", [0, 9, None]),
        (POLICY + "grace_minutes = 720", [8, 10, None]),
        ('timezone = "Asia/Tokyo"\n' + POLICY.replace("12:00:00", "23:30:00"), [8, 10, 2.7]),
        (POLICY + '[ps1.extensions]\ngus = 1\n"Flo Test" = 2027-01-16\n12 = 1', [9, 10, None]),
        (POLICY + "[ps1.extensions]\ngus = 2027-01-01", [8, 9, 2.7]),
        (POLICY.replace("2027-01-15 12:00:00", '"2027-01-17 11.30"'), [9, 10, 2.7]),
        (POLICY.replace("2027-01-15 12:00:00", '"2027-01-15 23.30"'), [8, 10, 2.7]),
        (POLICY.replace("10", '"0.5%"', 1), [9.9, 9.95, 2.985]),
        (POLICY + "[ps1.handed_in]\ngus = 2027-01-16\n0031 = 2027-01-14", [None, 10, 2.7]),
        ("percent_per_day = 10", [None, None, 2.7]),
        ("percent_per_day = 10\n[ps1]\npercent_per_day = 0", [10, 10, 3]),
        (POLICY + "[ps1.handed_in]\nbob-12 = 2027-01-19 09:00:00", [8, 9, 1.8]),
    ],
)
def test_the_penalty_follows_the_file(graded, deadlines, expected):
    assert scores(graded, deadlines) == expected


def test_the_penalty_follows_a_mark_by_hand(graded):
    mark_essay(graded, "gus", 0)
    assert scores(graded, POLICY) == [4.8, 9, 2.7]


def test_without_the_file_nbgraders_own_dates_and_policy_hold(graded):
    config = graded.root / "nbgrader_config.py"
    config.write_text("c.LateSubmissionPlugin.penalty_method = 'zero'")
    execute(graded, "UPDATE assignment SET duedate = '2027-01-15 12:00:00.000000'")
    extend = "UPDATE submitted_assignment SET extension = ? WHERE student_id = '0031'"
    execute(graded, extend, "1970-01-02 00:00:00.000000")
    assert scores(graded) == [0, 10, 0]

    (graded.root / "by_the_day.py").write_text(
        "from nbgrader.plugins import BasePlugin\n"
        "class Late(BasePlugin):\n"
        "    def late_submission_penalty(self, student_id, score, total_seconds_late):\n"
        "        return total_seconds_late // 86400\n"
    )
    config.write_text("c.AssignLatePenalties.plugin_class = 'by_the_day.Late'")
    assert scores(graded) == [8, 10, 3]


@pytest.mark.parametrize(
    ("due", "handed_in", "days"),
    [
        ("2027-10-30 17:00:00", "2027-10-31 16:30:00", 1),  # 24½ hours, as the clocks go back
        ("2027-03-27 17:00:00", "2027-03-28 17:30:00", 2),  # 23½ hours
    ],
)
def test_days_go_by_the_calendar(graded, due, handed_in, days):
    text = f'timezone = "Europe/London"\npercent_per_day = 10\n[ps1]\ndue = {due}\n'
    text += f"[ps1.handed_in]\ngus = {handed_in}\n"
    assert scores(graded, text) == [10 - days, 10, 2.7]
    assert scores(graded, text + "[ps1.extensions]\ngus = 1") == [11 - days, 10, 2.7]


@pytest.mark.parametrize(
    ("extensions", "cause"), [("guss = 1", "'guss'"), ('"Flo Test" = 1', "0031 or gus")]
)
def test_a_name_that_fits_nobody_or_two_stops_the_export(graded, tmp_path, extensions, cause):
    execute(graded, "UPDATE student SET first_name = 'Flo', last_name = 'Test' WHERE id = 'gus'")
    scores(graded, f"{POLICY}[ps1.extensions]\n{extensions}")
    with pytest.raises(CourseError, match=cause):
        export(graded, "ps1", tmp_path / "marks.csv")


def test_an_extension_by_name_works_on_canvas_and_asks_for_the_time(graded, tmp_path):
    hand_in(graded, {"doejanemarie_LATE_40_990_double.ipynb": RIGHT})
    run_grader(graded)
    mark_essay(graded, "doejanemarie-40", 4)
    text = POLICY + '[ps1.extensions]\n"Jane Marie Doe" = 2\n'
    for times, status, score in [
        ("", "flagged", ""),
        ('"Doe, Jane Marie" = 2027-01-18 09:00:00', "graded", "9"),
    ]:
        scores(graded, f"{text}[ps1.handed_in]\n{times}")
        export(graded, "ps1", tmp_path / "marks.csv")
        rows = read_csv(tmp_path / "marks.csv")
        assert (rows["doejanemarie-40"]["status"], rows["doejanemarie-40"]["score"]) == (
            status,
            score,
        )
    assert (
        'enter "zoë-test" = YYYY-MM-DD HH:MM:SS under [ps1.handed_in]' in rows["zoë-test"]["note"]
    )


def test_a_mended_or_emailed_copy_keeps_its_time(graded):
    (graded.folder("submitted", "ps1", "gus") / "timestamp.txt").unlink()
    hand_in(graded, {"0031.ipynb": RIGHT + b" ", "BOB-12.ipynb": RIGHT})
    run_grader(graded)
    assert scores(graded, POLICY) == [8, 9, 6.3]


@pytest.mark.parametrize(
    ("deadlines", "cause"),
    [
        ("percent_a_day = 10", "nearest is percent_per_day"),
        ("[ps3]", "'ps3' has no meaning"),
        ("percent_per_day = 0.1", "If you mean 10%, write 10"),
        ("percent_per_day = 110", "from 0 to 100"),
        ("[ps1]\ndue = 2027-01-15 17.30", "line 2.*17:30:00"),
        ('[ps1]\ndue = "2027-01-15 1730"', "not a date"),
        ("percent_per_day = -1", "plain number"),
        ('timezone = "London"', "not a time zone"),
        ('[ps1]\ndue = "01/02/2027"', "not a date"),
        ("[ps1]\ndue = 2027-01-15 17:00", "line 2.*with its seconds"),
        ("[ps1.extensions]\nj.doe = 2", "needs .quotes"),
        ("[ps1.extensions]\ngus = true", "plain number"),
    ],
)
def test_a_slip_in_the_file_is_named(empty, deadlines, cause):
    (empty.root / "deadlines.toml").write_text(deadlines)
    with pytest.raises(CourseError, match=cause):
        read_deadline(empty, "ps1")


def test_every_example_in_the_template_works(empty):
    text = re.sub(r'^# (?=\[|[\w"][\w" -]* = )', "", TEMPLATE, flags=re.MULTILINE)
    (empty.root / "deadlines.toml").write_text(text.replace("update-rule", "ps1"))
    deadline = read_deadline(empty, "ps1")
    assert all(value != getattr(Deadline(""), name) for name, value in vars(deadline).items())
