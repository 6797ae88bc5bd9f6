"""What a sheet tells us that a download doesn't: teams, times and namesakes. All are made up."""

import csv

import pytest
from week.doubling import NO_ESSAY, hand_in, notebook, read_csv, run_grader, submitted

from autograder.errors import CourseError
from autograder.reporting.export import export

SIX, TWO = NO_ESSAY, notebook("return 2 * x * x", "YOUR ANSWER HERE")
ENGLISH = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,"
ENGLISH += "Last modified (submission),Last modified (grade)"
GERMAN = "ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Geändert (Abgabe),Geändert (Bewertung)"


def moodle(course, work, assignment="ps1"):
    files = {f"{who}_assignsubmission_file/a.ipynb": each for who, each in work.items()}
    hand_in(course, files, assignment)
    run_grader(course, assignment)


def worksheet(*people, header=ENGLISH):
    """Each is a number and a name, and then perhaps a group, a time and an address."""
    rows = [header]
    for number, name, group, time, address in ((*each, "", "", "")[:5] for each in people):
        address = address or f"{number}@example.org"
        rows.append(f'Participant {number},{name},{address},Ok,{group},,10.00,"{time or "-"}",-')
    return "\n".join(rows)


def upload(course, sheet, assignment="ps1"):
    path, out = course.root.parent / "sheet.csv", course.root.parent / "upload.csv"
    path.write_text(sheet, encoding="utf-8")
    export(course, assignment, out, path)
    rows = list(csv.reader(out.read_text(encoding="utf-8").splitlines()))[1:]
    is_canvas = sheet.startswith("Student")
    return {row[1] if is_canvas else row[0][12:]: row[-1 if is_canvas else 1] for row in rows}


@pytest.mark.parametrize("header", [ENGLISH, GERMAN])
def test_a_moodle_groups_mark_reaches_its_members_and_not_whoever_has_its_number(empty, header):
    moodle(empty, {"RD 1_3": SIX, "Team B_1": TWO, "Default group": SIX})
    people = [(1, "Al Ng", "R&D 1"), (2, "Bo Ng", "R&D 1"), (3, "Cy Ng", "Team B")]
    people += [(4, "Di Ng", "Default group"), (5, "Ed Ng", "Team C")]
    assert upload(empty, worksheet(*people, header=header)) == {
        "1": "6",
        "2": "6",
        "3": "2",
        "4": "6",
    }
    with pytest.raises(CourseError, match="Group column"):
        upload(empty, worksheet(*(each[:2] for each in people), header=header))


def test_a_canvas_teams_latest_work_counts_under_whichever_member(empty):
    for files in ({"redteam_1_5_a.ipynb": TWO}, {"redteam_2_6_a.ipynb": SIX}):
        hand_in(empty, files)
    run_grader(empty)
    sheet = "Student,ID,Section,Group,ps1 (8)\nPoints Possible,,,,10\n"
    sheet += "Al Ng,1,A,{0},\nBo Ng,2,A,{0},\nCy Ng,3,A,{0},"
    assert upload(empty, sheet.format("")) == {"1": "6", "2": "6"}  # and no blank for the third
    assert upload(empty, sheet.format("Red Team")) == {"1": "6", "2": "6", "3": "6"}


@pytest.mark.parametrize(
    ("header", "time", "mark"),
    [
        (ENGLISH, "Friday, 15 January 2027, 4:59 PM", "6"),
        (ENGLISH, "Saturday, 16 January 2027, 5:01 PM", "4.8"),
        (GERMAN, "Freitag, 15. Januar 2027, 17:01", "5.4"),
        (ENGLISH, "16/01/2027 09:00", "5.4"),
        (ENGLISH, "01/02/2027 09:00", None),
        (ENGLISH, "-", None),
    ],
)
def test_moodles_times_come_from_the_worksheet_and_stay(empty, tmp_path, header, time, mark):
    deadline = 'timezone = "Asia/Tokyo"\npercent_per_day = 10\n[ps1]\ndue = 2027-01-15 17:00:00'
    (empty.root / "deadlines.toml").write_text(deadline + '\n[ps1.extensions]\n"Far Away" = 1')
    moodle(empty, {"Al Ng_1": SIX})
    sheet = worksheet((1, "Al Ng", "", time), (2, "Far Away"), header=header)
    assert upload(empty, sheet).get("1") == mark
    export(empty, "ps1", tmp_path / "marks.csv")
    assert read_csv(tmp_path / "marks.csv")["al-ng"]["score"] == (mark or "")


def test_a_worksheet_that_is_newer_than_the_download_holds_the_mark(empty):
    moodle(empty, {"Al Ng_1": TWO})
    first, second = (worksheet((1, "Al Ng", "", f"{day} January 2027, 9:00 AM")) for day in (3, 4))
    assert [upload(empty, sheet) for sheet in (first, second)] == [{"1": "2"}, {}]
    moodle(empty, {"Al Ng_1": SIX, "Bo Ng_2": SIX})
    assert upload(empty, second) == {"1": "6"}


def test_namesakes_who_hand_in_different_weeks_are_parted(empty):
    def sheet(first, second):
        return worksheet(
            (first, "Al Lee", "", "", "a@example.org"), (second, "Al Lee", "", "", "b@example.org")
        )

    moodle(empty, {"Al Lee_1": TWO})
    upload(empty, sheet(1, 2))
    for _ in range(2):
        moodle(empty, {"Al Lee_8": SIX}, "ps2")
        assert upload(empty, sheet(7, 8), "ps2") == {"8": "6"}
        assert (list(submitted(empty)), list(submitted(empty, "ps2"))) == (["al-lee"], ["al-lee-8"])
    moodle(empty, {"Al Lee_7": TWO, "Al Lee_8": SIX}, "ps2")
    assert upload(empty, sheet(7, 8), "ps2") == {"7": "2", "8": "6"}
    assert list(submitted(empty, "ps2")) == ["al-lee", "al-lee-8"]
