"""Any week at all: no mark by hand is lost, and every uploaded number is the one the rules give.

The model knows nothing of ledgers or shelves. A learner's mark follows from their latest attempt
that can be graded, the marks by hand ever given to its essay, and today's points.
"""

import contextlib
import csv
import json
import shutil
import tempfile
from collections import namedtuple
from pathlib import Path

import pytest
from classroom import Paper, needs_confinement
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from week import doubling
from week.doubling import cell, dying_after, execute, hand_in, mark_essay, notebook, run_grader

from autograder.errors import CourseError
from autograder.reporting.export import export

PEOPLE = {"1": "ada", "2": "bob", "3": "cy"}
Attempt = namedtuple("Attempt", "upload is_right essay is_late is_damaged")
attempts = st.tuples(
    st.booleans(), st.sampled_from(["One.", "Two."]), st.booleans(), st.sampled_from([0, 0, 0, 1])
)


class Week(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.course = doubling.new_course(self.folder / "course")
        (self.course.root / "deadlines.toml").write_text("percent_per_day = 10")
        self.on_canvas, self.downloads = {}, []  # each learner's latest, and the zips so far
        self.taken_in = {key: set() for key in PEOPLE}
        self.by_hand, self.canvas_marks = {}, {}
        self.rest_points, self.is_stale, self.uploads = 4, False, 0

    def teardown(self):
        try:
            if self.downloads:
                self.every_answer_comes_back_with_its_mark()
        finally:
            shutil.rmtree(self.folder)

    def every_answer_comes_back_with_its_mark(self):
        for essay in sorted({essay for _, essay in self.by_hand}):
            self.hand_in_and_grade(dict.fromkeys(PEOPLE, (True, essay, False, False)))
            self.upload()

    def counted(self, key):
        return max((each for each in self.taken_in[key] if not each.is_damaged), default=None)

    def expected(self, key):
        attempt = self.counted(key)
        if attempt is None or attempt != max(self.taken_in[key]):
            return None
        essay = self.by_hand.get((key, attempt.essay))
        if essay is None or essay > 4:
            return None
        earned = 2 + self.rest_points * attempt.is_right + essay
        return round(100 * earned * (0.9 if attempt.is_late else 1) / (6 + self.rest_points), 2)

    def files(self, download):
        files = {}
        for key, each in download.items():
            work = notebook("return x + x" if each.is_right else "return 2 * x * x", each.essay)
            name = f"{PEOPLE[key]}{'_LATE' * each.is_late}_{key}_{each.upload}_double.ipynb"
            files[name] = work[:99] if each.is_damaged else work
        return files

    def take(self, download, dies_after=None):
        if dies_after is not None:
            with contextlib.suppress(OSError), dying_after(dies_after):
                hand_in(self.course, self.files(download))
                run_grader(self.course)
        hand_in(self.course, self.files(download))
        run_grader(self.course)
        self.is_stale = False
        for key, attempt in download.items():
            self.taken_in[key].add(attempt)

    @rule(new=st.dictionaries(st.sampled_from(list(PEOPLE)), attempts, min_size=1))
    def download_for_later(self, new):
        for key, attempt in new.items():
            self.uploads += 1
            self.on_canvas[key] = Attempt(self.uploads, *attempt)
        self.downloads.append(dict(self.on_canvas))

    @initialize(new=st.fixed_dictionaries(dict.fromkeys(PEOPLE, attempts)))
    def first_download(self, new):
        self.hand_in_and_grade(new)
        self.mark(dict.fromkeys(PEOPLE, 3))

    @rule(new=st.dictionaries(st.sampled_from(list(PEOPLE)), attempts, min_size=1))
    def hand_in_and_grade(self, new):
        self.download_for_later(new)
        self.take(self.downloads[-1])

    @rule(data=st.data(), dies_after=st.none() | st.integers(0, 12))
    def take_in_any_download(self, data, dies_after):
        self.take(data.draw(st.sampled_from(self.downloads)), dies_after)

    @rule()
    def take_in_next_weeks(self):
        other = json.dumps({"cells": [cell("code", "def treble(x): ...", "treble", solution=True)]})
        with pytest.raises(CourseError, match="isn't for ps1"):
            hand_in(
                self.course, {f"{who}_{key}_9999_a.ipynb": other for key, who in PEOPLE.items()}
            )

    @rule(scores=st.dictionaries(st.sampled_from(list(PEOPLE)), st.sampled_from([0, 1.5, 4, 30])))
    def mark(self, scores):
        for key, score in scores.items():
            if attempt := self.counted(key):
                mark_essay(self.course, f"{PEOPLE[key]}-{key}", score, comment=attempt.essay)
                self.by_hand[key, attempt.essay] = score

    @precondition(lambda self: self.rest_points == 4)
    @rule(points=st.sampled_from([2, 6]))
    def change_the_points(self, points):
        path = self.course.root / "source/ps1/double.ipynb"
        (source := Paper(path))["rest"]["metadata"]["nbgrader"]["points"] = points
        path.write_bytes(bytes(source))
        self.rest_points, self.is_stale = points, any(map(self.counted, PEOPLE))

    @rule()
    def lose_the_hidden_folder(self):
        shutil.rmtree(self.course.root / ".grader", ignore_errors=True)

    @rule()
    def upload(self):
        sheet, out = self.folder / "sheet.csv", self.folder / "upload.csv"
        rows = [f"{who},{key},A,{self.canvas_marks.get(key, '')}" for key, who in PEOPLE.items()]
        sheet.write_text("\n".join(["Student,ID,Section,ps1 (8)", "Points Possible,,,100", *rows]))
        if self.is_stale:
            with pytest.raises(CourseError, match="edited since"):
                export(self.course, "ps1", out, sheet)
            return
        export(self.course, "ps1", out, sheet)
        written = {
            row[1]: float(row[3]) for row in list(csv.reader(out.read_text().splitlines()))[1:]
        }
        assert written == {key: mark for key in PEOPLE if (mark := self.expected(key)) is not None}
        self.canvas_marks |= written
        essays = [
            each.essay
            for key in PEOPLE
            if (each := self.counted(key)) and (key, each.essay) in self.by_hand
        ]
        comments = execute(
            self.course, "SELECT manual_comment FROM comment WHERE manual_comment > ''"
        )
        assert sorted(text for (text,) in comments) == sorted(essays)


TestWeek = needs_confinement(Week.TestCase)
TestWeek.settings = settings(
    max_examples=4, stateful_step_count=14, suppress_health_check=list(HealthCheck)
)
