import csv
import io
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from week.doubling import (
    WRONG,
    execute,
    mark_essay,
    read_csv,
    run_grader,
    said,
    tree,
)

from autograder.errors import CourseError
from autograder.lms.sheet import split_rows
from autograder.reporting.export import Decisions, export

CANVAS = """\
Student,ID,SIS Login ID,Section,Quiz (7),PS1 (8),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,20.00,(read only)
"Tëst, Ada",11,ada,A,4.50,{},90
"Test, Bob",12,bob,A,,{},
"Test, Cy",13,cy,A,1.00,{},20
"Test, Di",14,di,A,,,
"Test, Ed",15,ed,A,,EX,
"Away, Far",16,far,A,,3.00,
"=Test, Gus",17,gus,A,,{},
"Test, Hal",18,h1,A,,{},
"""
BEFORE = CANVAS.format("", "", "0.00", "", "")
AFTER = """\
Student,ID,Section,PS1 (8)
"Tëst, Ada",11,A,19
"Test, Bob",12,A,6
"=Test, Gus",17,A,20
"""
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 21,Zoë Test,Submitted,{},100.00,-,"Two
lines, ""quoted""."
Participant 22,Someone,Submitted,{},100.00,-,
Participant 11,Not Ada,No submission,,100.00,-,
"""
GERMAN = """\
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in21;Zoë Test;Abgegeben;{};7,50;-
Teilnehmer/in22;Jemand;Abgegeben;{};7,50;-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 9 Score] |1"\t\
"HW 1 [Total Pts: 5 Score] |2"\t"HW 2 [Total Pts: 4 Score] |3"
"Test"\t"Flo"\t"0031"\t""\t"{}"\t""
"""


@pytest.fixture
def fill(graded, tmp_path):
    def fill(sheet, column=None, encoding="utf-8", **decided):
        path, out = tmp_path / "sheet.csv", tmp_path / "out.csv"
        path.write_bytes(sheet.encode(encoding))
        printed = said(export(graded, "ps1", out, path, column, Decisions(**decided)))
        assert path.read_bytes() == sheet.encode(encoding)
        return out.read_bytes().decode(encoding), printed

    return fill


def test_the_csv_has_no_mark_that_is_not_final(graded, tmp_path):
    execute(graded, "INSERT INTO student (id) VALUES ('away')")
    (graded.folder("submitted", "ps1", "gus") / "double.ipynb").write_bytes(WRONG)
    graded.folder("submitted", "ps1", "new").mkdir(parents=True)
    shutil.rmtree(graded.root / "submitted" / "0031")
    printed = said(export(graded, "ps1", tmp_path / "marks.csv"))
    rows = read_csv(tmp_path / "marks.csv")
    assert {student: (row["score"], row["status"]) for student, row in rows.items()} == {
        "ada-11": ("9.5", "graded"),
        "bob-12": ("3", "graded"),
        "cy-13": ("", "awaiting a mark"),
        "di-14": ("", "not graded"),
        "ed-15": ("6", "graded"),  # the written question was left unanswered
        "zoë-test": ("10", "graded"),
        "1-1-b-bold": ("2", "graded"),
        "0031": ("", "not graded"),
        "Hal-Test": ("", "flagged"),
        "gus": ("", "not graded"),
        "new": ("", "not graded"),
        "away": ("", "no submission"),
    }
    assert "No mark yet (5)" in printed
    assert "gus: Not graded. It has changed since" in printed
    assert "held back from the upload (1)" in printed
    assert rows["1-1-b-bold"]["first_name"] == "'=1+1,"
    assert rows["zoë-test"]["first_name"] == "Zoë"


def test_canvas_gets_only_the_marks_that_are_sure_and_everyone_else_is_listed(fill):
    filled, printed = fill(BEFORE)
    assert filled == AFTER
    for line in [
        "Test, Cy (13, row 6): 0.00",
        "Excused, and left so (1)",
        "Away, Far (16, row 9)",
        "Hal Test (Hal-Test) is Test, Hal",
        "Matched to no row (3)",
    ]:
        assert line in printed


def test_a_flagged_mark_goes_once_it_is_accepted_until_new_work_comes(graded, fill):
    for decided in ({"accept": ["hal-test"]}, {}):
        assert fill(BEFORE, **decided)[0] == AFTER + '"Test, Hal",18,A,16\n'
    (graded.folder("submitted", "ps1", "Hal-Test") / "other.ipynb").write_bytes(WRONG + b" ")
    run_grader(graded)
    assert fill(BEFORE)[0] == AFTER
    assert "Hal" in fill(BEFORE, accept_all=True)[0]


@pytest.mark.parametrize(("score", "extra"), [(30, None), (-1, None), (1, -3)])
def test_an_impossible_mark_is_held_back_whatever_is_accepted(graded, fill, score, extra):
    mark_essay(graded, "ada-11", score, extra)
    filled, printed = fill(BEFORE, accept_all=True)
    assert "Ada" not in filled
    assert "out of 4. Correct that mark" in printed


def test_a_mark_that_we_did_not_put_there_is_left_unless_told(graded, fill):
    theirs = CANVAS.format("19.00", "7.00", "", "B+", "")
    filled, printed = fill(theirs)
    assert filled == AFTER[: AFTER.index('"Test, Bob')]
    assert "it has 7.00, and ours is 6" in printed
    mark_essay(graded, "ada-11", 4)
    assert ",11,A,20" in fill(theirs)[0]
    assert fill(theirs, overwrite=True)[0] == AFTER.replace("19", "20")
    fill(theirs.replace("19.00", "20.00"))
    assert "Ada" not in fill(theirs)[0]  # somebody has put the old mark back


@pytest.mark.parametrize(
    ("resave", "encoding"),
    [
        (lambda text: "\ufeff" + text.replace("\n", "\r\n"), "utf-8"),
        (lambda text: text.replace("\n", "\r"), "mac-roman"),
        (lambda text: text, "cp1252"),
        (lambda text: "\ufeff" + text, "utf-16-be"),
        (lambda text: text.replace(",", ";").replace(".", ","), "cp1252"),
    ],
)
def test_the_upload_is_written_as_the_sheet_was_saved(fill, resave, encoding):
    assert fill(resave(BEFORE), encoding=encoding)[0] == resave(AFTER)


def test_canvas_gets_its_own_order_ids_and_scale_back(fill):
    rows = list(
        csv.reader(BEFORE.replace(",11,", ",11.0,").replace("Points Possible", "").split("\n"))
    )
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(row[::-1] for row in rows)
    assert fill(text.getvalue())[0] == AFTER


def test_rows_above_the_header_and_below_the_class_are_passed_over(fill):
    assert fill(f"sep=,\nMy class,,\n\n{BEFORE},,,,\n\n")[0] == AFTER


def test_moodle_goes_by_participant_and_keeps_within_the_maximum(graded, fill):
    mark_essay(graded, "zoë-test", 4, extra=2)
    filled, printed = fill(MOODLE.format("", ""))
    assert (
        filled
        == "Identifier,Grade,Last modified (grade)\nParticipant 21,100,-\nParticipant 22,20,-\n"
    )
    assert "Cut to the maximum" in printed


def test_moodle_in_another_language(fill):
    assert fill(GERMAN.format("", ""), encoding="cp1252")[0].split("\n")[:3] == [
        "ID;Bewertung;Zuletzt geändert (Bewertung)",
        "Teilnehmer/in21;7,5;-",
        "Teilnehmer/in22;1,5;-",
    ]


def test_blackboards_column_is_known_by_the_downloads_title(fill):
    before = "\ufeff" + BLACKBOARD.format("Needs Grading")
    after = '\ufeff"Username"\t"HW 1 [Total Pts: 5 Score] |2"\n"0031"\t"5"\n'
    assert fill(before, encoding="utf-16-le")[0] == after
    assert fill(before.replace("0031", "31"))[0] == after


@pytest.mark.parametrize("column", ["8", "ps1 quiz", "PS1 quiz (8)"])
def test_an_uncertain_column_has_to_be_named_once(fill, column):
    before, after = (text.replace("PS1", "PS1 quiz") for text in (BEFORE, AFTER))
    with pytest.raises(CourseError, match=r"(?s)--column.*Quiz \(7\).*PS1 quiz \(8\)"):
        fill(before)
    assert fill(before, column)[0] == fill(before)[0] == after


def test_namesakes_are_not_matched_by_name(fill):
    assert fill(BEFORE + '"Test, Hal",19,h2,A,,,\n', accept_all=True)[0] == AFTER


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (BEFORE.replace(",11,", ",1.23457E+17,"), "rounded the ID in row 4"),
        (BEFORE.replace("20.00", "0.00"), "out of '0.00'"),
        (BEFORE.replace("20.00", "1.000"), "two ways"),
        (BEFORE.replace('"Tëst, Ada"', "Test, Ada"), "Row 4 .* more cells"),
        (BEFORE + '"""Test, Jo"",20,jo,A,,,"\n', "all in one cell"),
        (MOODLE.format("", "").replace("nt 2", "nt 9"), "another one's worksheet"),
        (MOODLE.format("", "").replace("Maximum Grade", "Scale"), "on a scale"),
        (BLACKBOARD.format("").replace("5 Score", "5 Letter"), "not points"),
        ("PK\x03\x04", "Save the sheet as CSV"),
        ("name,mark\nAda,\n", "not a grade sheet"),
        ("", "not a grade sheet"),
    ],
)
def test_a_sheet_that_cannot_be_filled_safely_is_refused_with_the_cause(fill, sheet, cause):
    with pytest.raises(CourseError, match=cause):
        fill(sheet)


@pytest.mark.parametrize(
    "out",
    [
        *("../sheet.csv", "deadlines.toml", "nbgrader_config.py", "gradebook.db", "mine.py"),
        *("source/ps1/marks.csv", "SOURCE/marks.csv", "submitted/gus/ps1/timestamp.txt"),
        *("grader-records/roster.json", "reports/ps1.html", "release/ps1/marks.csv"),
    ],
)
def test_nothing_of_the_courses_is_overwritten(graded, tmp_path, out):
    (tmp_path / "sheet.csv").write_bytes(BEFORE.encode())
    (graded.root / "mine.py").touch()
    before = tree(tmp_path)
    with pytest.raises(CourseError, match="--out"):
        export(graded, "ps1", graded.root / out, tmp_path / "sheet.csv")
    assert tree(tmp_path) == before


@given(st.lists(st.lists(st.text('ab,"\r\n'), min_size=2), min_size=1))
def test_cells_are_read_as_the_csv_module_writes_them(table):
    text = io.StringIO()
    csv.writer(text).writerows(table)
    read = [row.cells for row in split_rows(text.getvalue(), ",")]
    assert read[:-1] == [[cell.strip() for cell in row] for row in table]
