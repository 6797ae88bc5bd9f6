"""What a sheet tells us that a download doesn't: teams, times and namesakes. All are made up."""

import csv
import shutil
import zipfile

import pytest
from week.doubling import NO_ESSAY, hand_in, notebook, read_csv, run_grader, submitted

from autograder.errors import CourseError
from autograder.lms.intake import take_in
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


DUE = "percent_per_day = 10\n[ps1]\ndue = 2027-01-15 17:00:00\n"


def dated(course, day, work):
    """A Moodle download whose files were saved at noon on that day of January."""
    with zipfile.ZipFile(path := course.root.parent / "dated.zip", "w") as archive:
        for who, content in work.items():
            name = f"{who}_assignsubmission_file/a.ipynb"
            archive.writestr(zipfile.ZipInfo(name, (2027, 1, day, 12, 0, 0)), content)
    take_in(course, "ps1", path)
    run_grader(course)


def at_noon(*days):
    people = enumerate(zip(["Al Ng", "Bo Ng", "Cy Ng"], days), 1)
    return worksheet(*((n, who, "", f"{day} January 2027, 12:00 PM") for n, (who, day) in people))


def test_an_old_worksheet_does_not_date_a_newer_attempt(empty):
    (empty.root / "deadlines.toml").write_text(DUE)
    dated(empty, 15, {"Al Ng_1": TWO})
    dated(empty, 18, {"Al Ng_1": SIX})
    assert [upload(empty, at_noon(day)) for day in (15, 18)] == [{}, {"1": "4.2"}]


def test_nor_does_a_new_worksheet_date_an_older_one(empty):
    (empty.root / "deadlines.toml").write_text(DUE)
    dated(empty, 15, {"Al Ng_1": TWO, "Bo Ng_2": SIX, "Cy Ng_3": SIX})
    assert upload(empty, at_noon(18, 15, 15)) == {"2": "6", "3": "6"}
    dated(empty, 18, {"Al Ng_1": SIX})
    assert upload(empty, at_noon(18, 15, 15))["1"] == "4.2"


CANVAS = 'Student,ID,SIS Login ID,Section,ps1 (7)\nPoints Possible,,,,10\n"Doe, Jane",11,jdoe,A,\n'


def canvas(course, files):
    hand_in(course, files)
    run_grader(course)
    return upload(course, CANVAS + '"Roe, Ray",12,rroe,A,')


def test_a_typed_time_does_not_outlive_its_attempt(empty):
    (empty.root / "deadlines.toml").write_text(f"{DUE}[ps1.handed_in]\n11 = 2027-01-15 09:00:00")
    assert canvas(empty, {"doejane_LATE_11_100_a.ipynb": TWO}) == {"11": "2"}
    assert canvas(empty, {"doejane_LATE_11_200_a.ipynb": SIX}) == {}


def test_a_team_may_be_named_after_a_member(empty):
    canvas(empty, {"doegroup_11_100_a.ipynb": TWO})
    assert canvas(empty, {"doegroup_12_200_a.ipynb": SIX}) == {"11": "6", "12": "6"}


@pytest.mark.parametrize("name", ["Jane Doe", "jdoe"])
def test_a_row_that_two_folders_fit_is_left_out(empty, name):
    canvas(empty, {"doejane_11_100_a.ipynb": TWO, "roeray_12_101_a.ipynb": TWO})
    assert canvas(empty, {f"{name}.ipynb": SIX}) == {"12": "2"}


def test_blackboards_title_tells_whose_work_it_is_and_for_what(empty):
    def file(head, day):
        return f"{head}_attempt_2027-01-{day}-09-00-00_a.ipynb"

    hand_in(empty, {file("HW 1_j_doe", 11): TWO, file("HW 1_doe", 12): TWO})
    hand_in(empty, {file("HW 1_j_doe", 13): SIX})
    assert [SIX in files.values() for _, files in sorted(submitted(empty).items())] == [False, True]
    with pytest.raises(CourseError, match="It is 'HW 1 resit'"):
        hand_in(empty, {file("HW 1 resit_doe", 20): SIX})
    hand_in(empty, {file("Renamed_doe", 12): TWO, file("Renamed_doe", 21): SIX})
    with pytest.raises(CourseError, match="no notebook at all"):
        hand_in(empty, {file(f"Renamed_{who}", 22) + ".x/a.pdf": b"%PDF" for who in "abc"})


def test_a_course_that_has_lost_its_roster_keeps_its_moodle_ids(empty):
    moodle(empty, work := {"Al Ng_1": SIX, "Bo Ng_2": SIX, "Bo Ng_3": TWO})
    before = submitted(empty)
    shutil.rmtree(empty.records / "intake")
    (empty.records / "roster.json").unlink()
    moodle(empty, work)
    assert submitted(empty) == before
