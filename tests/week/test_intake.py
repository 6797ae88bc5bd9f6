import json
import shutil
import zipfile

import pytest
from week.doubling import RIGHT, WRONG, cell, dying_after, execute, hand_in, said, submitted, tree

from autograder.demo.made_up_class import zipped
from autograder.errors import CourseError
from autograder.lms import archive, intake, unpacking
from autograder.lms.intake import take_in
from autograder.lms.ledger import Ledger

NOTEBOOK = {"double.ipynb": RIGHT}
STAMP = "attempt_2027-01-15-23-10-05"


@pytest.mark.parametrize(
    ("entry", "student"),
    [
        ("doejane_1234_98765_double.ipynb", "doejane-1234"),
        ("doejane_LATE_1234_98765_double-1.ipynb", "doejane-1234"),
        ("van_der_berg_12_34_01_02_mine.ipynb", "van_der_berg-12"),
        ("submissions/müller_12_34_double.ipynb.json", "müller-12"),
        ("_12_34_double.ipynb", "12"),
        ("LATE_anon_aB3xZ_34_double.ipynb", "anon-aB3xZ"),
        ("Jane Doe_5678_assignsubmission_file_/double.ipynb", "jane-doe"),
        ("Jane Doe_5678_assignsubmission_file/work/double (1).ipynb", "jane-doe"),
        ("Jose\u0301 O'Neil_5678_assignsubmission_file_double.ipynb", "josé-o-neil"),
        ("Teilnehmer_in_5678_assignsubmission_file_double.ipynb", "teilnehmer_in-5678"),
        ("jane/double.ipynb", "jane"),
        ("jane/mine.ipynb", "jane"),
        ("jane\\ps1\\double.ipynb", "jane"),
        ("submitted/jane/ps1/double.ipynb", "jane"),
        ("submissions/jane.ipynb", "jane"),
        ("double - Jane Doe.ipynb", "Jane-Doe"),
        ("jane_ps1 (1).ipynb", "jane"),
        ("CON.ipynb", "_CON"),
        ('"><img src=x>/double.ipynb', "img-src-x"),
    ],
)
def test_an_entry_becomes_its_owners_properly_named_notebook(empty, entry, student):
    litter = {"__MACOSX/._x.ipynb": b"", ".DS_Store": b"", "x/.ipynb_checkpoints/a.ipynb": b""}
    assert "placed" not in hand_in(empty, {entry: RIGHT, **litter})
    assert submitted(empty) == {student: NOTEBOOK}


def test_a_folder_gives_the_same_as_its_zip(empty, tmp_path):
    hand_in(empty, {"week 2/ada.ipynb": RIGHT, "week 2/bob/x.ipynb": WRONG})
    assert submitted(empty) == {"ada": NOTEBOOK, "bob": {"double.ipynb": WRONG}}
    shutil.unpack_archive(tmp_path / "download.zip", tmp_path / "unzipped")
    before = tree(empty.root)
    assert "2 unchanged" in said(take_in(empty, "ps1", tmp_path / "unzipped"))
    assert tree(empty.root) == before


def test_plain_names_with_numbers_are_not_taken_for_canvas(empty):
    hand_in(empty, {"ada_2027_1_hw.ipynb": RIGHT, "bob_2027_1_hw.ipynb": WRONG})
    assert len(submitted(empty)) == 2


def test_a_learner_called_anon_is_not_anonymous(empty):
    hand_in(empty, {"anon_1_5_a.ipynb": RIGHT, "bob_2_6_a.ipynb": RIGHT, "cy_3_link.html": b""})
    receipts = Ledger.read(empty, "ps1").receipts
    assert sorted(receipt.key for receipt in receipts.values()) == ["1", "2", "3"]


def test_blackboards_latest_attempt_is_taken_with_its_time(empty):
    files = {f"HW_1_j_doe_{STAMP}_b.ipynb": RIGHT, f"HW_1_j_doe_{STAMP}.txt": b"Name: J D (j_doe)"}
    earlier = {"HW_1_j_doe_attempt_2027-01-14-23-59-00_a.ipynb": WRONG}
    earlier["HW_1_j_doe_attempt_2027-01-14-23-59-00.txt"] = b"Name: J D (j_doe)"
    hand_in(empty, files | earlier)
    assert "later work is there" in hand_in(empty, earlier)
    assert submitted(empty) == {"j_doe": NOTEBOOK | {"timestamp.txt": b"2027-01-15 23:10:05"}}


def doubts(course, student):
    receipt = Ledger.read(course, "ps1").receipts[student]
    return " ".join(doubt.says for doubt in receipt.doubts("shelf"))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.pdf", b"%PDF"), ("a.ipynb", RIGHT[:99]), ("a.ipynb", b'{"cells": []}')],
)
@pytest.mark.parametrize("together", [True, False])
def test_an_attempt_that_cannot_be_graded_displaces_nothing(empty, name, content, together):
    earlier = {"HW_jd_attempt_2027-01-14-10-00-00_a.ipynb": RIGHT}
    later = {f"HW_jd_{STAMP}_{name}": content}
    for files in [earlier | later] if together else [earlier, later]:
        hand_in(empty, files | {f"HW_{who}_{STAMP}_a.ipynb": RIGHT for who in "xy"})
    assert submitted(empty)["jd"] == NOTEBOOK | {"timestamp.txt": b"2027-01-14 10:00:00"}
    assert "An earlier attempt was marked" in doubts(empty, "jd")
    assert content in tree(empty.root / "replaced").values()


def moodle_zip(course, work, day=None, others=""):
    """Jane's work, and that of a learner for each letter of `others`."""
    path = course.root.parent / "moodle.zip"
    people = {"Jane Doe_5": work} | {f"Made Up{who}_{ord(who)}": RIGHT for who in others}
    with zipfile.ZipFile(path, "w") as archive:
        for who, content in people.items():
            time = (2027, 1, day, 9, 0, 0) if day else (1980, 1, 1, 0, 0, 0)
            archive.writestr(zipfile.ZipInfo(f"{who}_assignsubmission_file/a.ipynb", time), content)
    take_in(course, "ps1", path)


@pytest.mark.parametrize(
    ("downloads", "used", "flagged"),
    [
        ([(WRONG, 1), (RIGHT, 2)], RIGHT, False),
        ([(RIGHT, 2), (WRONG, 1)], RIGHT, False),
        ([(WRONG, 1), (RIGHT, 2), (WRONG, 1)], RIGHT, False),
        ([(WRONG, 1), (RIGHT, 2), (WRONG, 3)], WRONG, False),
        ([(WRONG, None, "a"), (RIGHT, None, "ab")], RIGHT, False),
        ([(RIGHT, None, "ab"), (WRONG, None, "a")], RIGHT, True),
        ([(WRONG,), (RIGHT,)], RIGHT, True),
        ([(WRONG, None, "a"), (RIGHT, None, "ab"), (WRONG, None, "a")], RIGHT, True),
        ([(RIGHT + b" ",), (RIGHT,)], RIGHT, False),  # the same answers, so the order can't matter
    ],
)
def test_moodles_attempts_are_ordered_by_evidence_or_flagged(empty, downloads, used, flagged):
    for download in downloads:
        moodle_zip(empty, *download)
    assert submitted(empty)["jane-doe"] == {"double.ipynb": used}
    assert bool(doubts(empty, "jane-doe")) == flagged
    assert {download[0] for download in downloads} <= {*tree(empty.root).values()}


def test_a_later_copy_on_canvas_is_used_and_flagged(empty):
    hand_in(empty, {"ada_1_99_double.ipynb": WRONG, "ada_1_100_double (1).ipynb": RIGHT})
    assert submitted(empty) == {"ada-1": NOTEBOOK}
    assert doubts(empty, "ada-1")


def test_deleting_a_folder_goes_back_to_the_next_download(empty):
    for files in ({"ada_1_5_a.ipynb": WRONG}, {"ada_1_6_a.ipynb": RIGHT}):
        hand_in(empty, files)
    shutil.rmtree(empty.root / "submitted" / "ada-1")
    hand_in(empty, {"ada_1_5_a.ipynb": WRONG})
    assert submitted(empty) == {"ada-1": {"double.ipynb": WRONG}}


def test_canvas_uploads_are_ordered_by_their_number(empty):
    hand_in(empty, {"ada_1_99_double.ipynb": WRONG, "ada_1_100_double-1.ipynb": RIGHT})
    hand_in(empty, {"ada_1_98_double.ipynb": WRONG})
    assert submitted(empty) == {"ada-1": NOTEBOOK}


def test_a_resubmission_replaces_but_keeps_and_the_old_zip_does_not_undo_it(empty):
    name = "Jane Doe_5_assignsubmission_file/"
    first = {f"{name}double.ipynb": WRONG, f"{name}old.py": b""}
    hand_in(empty, first)
    hand_in(empty, {f"{name}double.ipynb": RIGHT})
    assert "1 not used" in hand_in(empty, first)
    assert submitted(empty) == {"jane-doe": NOTEBOOK}
    assert tree(empty.root / "replaced/jane-doe/ps1/1") == {"double.ipynb": WRONG, "old.py": b""}


def test_work_that_was_mended_or_emailed_survives_the_next_download(empty):
    files = {"ada_1_7_double.ipynb": b"{", "bob_2_8_double.ipynb": b"{"}
    hand_in(empty, files)
    (empty.folder("submitted", "ps1", "ada-1") / "double.ipynb").write_bytes(RIGHT)
    hand_in(empty, {"bob-2.ipynb": RIGHT})
    hand_in(empty, files | {"cy_3_9_double.ipynb": RIGHT})
    assert submitted(empty) == dict.fromkeys(["ada-1", "bob-2", "cy-3"], NOTEBOOK)


@pytest.mark.parametrize("steps_before_death", range(10))
def test_dying_halfway_loses_nothing(empty, steps_before_death):
    hand_in(empty, {"ada.ipynb": WRONG, "bob.ipynb": WRONG})
    with pytest.raises(OSError, match="No space"), dying_after(steps_before_death):
        hand_in(empty, {"ada.ipynb": RIGHT, "bob.ipynb": RIGHT})
        raise OSError("No space")
    hand_in(empty, {"ada.ipynb": RIGHT, "bob.ipynb": RIGHT})
    assert submitted(empty) == {"ada": NOTEBOOK, "bob": NOTEBOOK}
    assert list(tree(empty.root / "replaced").values()) == [WRONG, WRONG]


def test_namesakes_stay_apart_and_people_stay_together(empty):
    def moodle(*people):
        return {f"{each}_assignsubmission_file/a.ipynb": RIGHT for each in people}

    hand_in(empty, moodle("Al Lee_1", "Al Lee_2", "Bo Ng_3", "Participant_4"))
    hand_in(empty, moodle("Al Lee_7", "Bo Ng_1", "Participant_9"), "ps2")
    hand_in(empty, moodle("Bo Ng_8"), "ps2")
    assert set(submitted(empty)) == {"al-lee-1", "al-lee-2", "bo-ng", "participant-4"}
    assert set(submitted(empty, "ps2")) == {"al-lee-7", "bo-ng", "bo-ng-8", "participant-9"}


def test_canvas_follows_the_id_and_not_the_name(empty):
    hand_in(empty, {"leeal_1_5_a.ipynb": RIGHT, "leeal_2_6_a.ipynb": RIGHT})
    hand_in(empty, {"ngal_2_9_a.ipynb": RIGHT}, "ps2")
    assert (empty.submitters("ps1"), empty.submitters("ps2")) == (
        ["leeal-1", "leeal-2"],
        ["leeal-2"],
    )


def test_one_id_in_two_cases_is_one_person(empty):
    for name, work in [("JDoe", WRONG), ("jdoe", RIGHT)]:
        hand_in(empty, {f"{name}.ipynb": work})
    hand_in(empty, {f"HW_JDOE_{STAMP}_a.ipynb": RIGHT}, "ps2")
    assert (submitted(empty), empty.submitters("ps2")) == ({"JDoe": NOTEBOOK}, ["JDoe"])


def test_files_differ_by_more_than_case(empty):
    hand_in(empty, {"al/a.ipynb": RIGHT, "al/x": b"1", "al/X/y": b"2"})
    work = submitted(empty)
    assert {"double.ipynb": RIGHT, "x": b"1", "X-2/y": b"2"} in work.values()


def test_a_learners_zip_is_opened_but_cannot_escape_or_date_itself(empty, tmp_path):
    inner = {"hw/mine.ipynb": RIGHT, "hw/a.csv": b"1", "hw/timestamp.txt": b"2020-01-01"}
    escapes = {"../../../../evil": b"", f"{tmp_path}/evil": b"", "..\\..\\evil": b""}
    printed = hand_in(empty, {"ada_1_2_hw.zip": zipped(inner | escapes), **escapes})
    expected = NOTEBOOK | {"a.csv": b"1", "timestamp-2.txt": b"2020-01-01"}
    assert submitted(empty) == {"ada-1": expected}
    assert printed.count("leads out of the download") == 6
    assert not list(tmp_path.rglob("evil"))


def test_links_are_not_followed(empty, tmp_path):
    (tmp_path / "in/ada").mkdir(parents=True)
    (tmp_path / "in/bob.ipynb").write_bytes(RIGHT)
    (tmp_path / "in/ada/double.ipynb").symlink_to(empty.root / "source/ps1/double.ipynb")
    assert "it is a link" in said(take_in(empty, "ps1", tmp_path / "in"))
    assert submitted(empty) == {"ada": {}, "bob": NOTEBOOK}


def test_one_bad_upload_does_not_stop_the_class(empty):
    deep = zipped({"a.zip": zipped({"b.zip": zipped(NOTEBOOK)})})
    printed = hand_in(empty, {"a.zip": b"not a zip", "b.zip": deep, "c.ipynb": RIGHT})
    assert "a.zip was left out: it is damaged" in printed
    assert "b.zip was left out: it is past the limit of 2 zips" in printed
    assert submitted(empty) == {"a": {}, "b": {}, "c": NOTEBOOK}


def test_what_cannot_be_placed_is_listed_harmlessly_and_remembered(empty):
    strays = {"double.ipynb": RIGHT, "read\x1b[2Jme.txt": b"", "bob/ps2/halve.ipynb": RIGHT}
    printed = hand_in(empty, {"ada.ipynb": RIGHT, **strays})
    assert "Could not be placed (3)" in printed
    assert "\x1b" not in printed
    hand_in(empty, {"cy.ipynb": RIGHT})
    assert Ledger.read(empty, "ps1").unplaced.keys() == strays.keys()


OTHER_WEEK = json.dumps({"cells": [cell("code", "def treble(x): ...", "treble", solution=True)]})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({f"a_{n}_99{n}_halve-1.ipynb": RIGHT for n in (11, 12)}, "are ps2's"),
        ({f"a_{n}_99{n}_double.ipynb": OTHER_WEEK for n in (11, 12)}, "some other assignment's"),
        (
            {
                f"{who}_assignsubmission_file/a.pdf": ""
                for who in ("Zoë Test_71", "=1+1, <b>Bold_72")
            },
            "numbered",
        ),
    ],
)
def test_another_assignments_download_is_refused_and_changes_nothing(graded, files, cause):
    before = tree(graded.root)
    with pytest.raises(CourseError, match=cause):
        hand_in(graded, files)
    assert tree(graded.root) == before


def test_one_learners_wrong_notebook_keeps_its_name(empty):
    hand_in(empty, {"ada_1_2_halve-1.ipynb": RIGHT, "bob_2_3_double.ipynb": RIGHT})
    assert submitted(empty)["ada-1"] == {"halve-1.ipynb": RIGHT}


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (archive, "MAX_DOWNLOAD_ENTRIES", "more than the limit of 1 files"),
        (intake, "MAX_DOWNLOAD_BYTES", "unpacks to more than the limit"),
        (unpacking, "MAX_NOTEBOOK_BYTES", "larger than the limit"),
    ],
)
def test_a_download_past_a_limit_is_refused_unread(empty, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 1)
    monkeypatch.setattr(archive, "_read", lambda *_: pytest.fail("It was read."))
    with pytest.raises(CourseError, match=message):
        hand_in(empty, {"ada.ipynb": RIGHT, "bob.ipynb": RIGHT})
    assert submitted(empty) == {}


def test_a_zip_that_lies_about_a_size_is_not_believed(empty, tmp_path):
    with zipfile.ZipFile(tmp_path / "lie.zip", "w", zipfile.ZIP_DEFLATED) as lie:
        lie.writestr("ada.ipynb", bytes(10**6))
        lie.filelist[0].file_size = 10
    assert "it is damaged" in said(take_in(empty, "ps1", tmp_path / "lie.zip"))
    assert submitted(empty) == {"ada": {}}


def test_a_download_that_was_cut_short_says_so(empty, tmp_path):
    (tmp_path / "half.zip").write_bytes(zipped({"ada.ipynb": RIGHT})[:100])
    with pytest.raises(CourseError, match="download it again"):
        take_in(empty, "ps1", tmp_path / "half.zip")


def test_names_and_platform_ids_reach_the_gradebook(graded):
    rows = execute(graded, "SELECT id, first_name, last_name, lms_user_id FROM student")
    assert ("0031", "Flo", "Test", "0031") in rows
    assert ("di-14", None, "di", "14") in rows
    assert ("1-1-b-bold", "=1+1,", "‹b›Bold", None) in rows


def test_a_student_whom_the_instructor_enrolled_is_recognised(graded):
    execute(graded, "INSERT INTO student (id, last_name, lms_user_id) VALUES ('s7', 'Own', '77')")
    hand_in(graded, {"other_77_5_a.ipynb": RIGHT})
    assert submitted(graded)["s7"] == NOTEBOOK
    assert execute(graded, "SELECT last_name FROM student WHERE id = 's7'") == [("Own",)]
