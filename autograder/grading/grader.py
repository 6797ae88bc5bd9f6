"""Grade what is new or changed in submitted/, on every core."""

import itertools
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from tqdm import tqdm

from autograder.course import Course
from autograder.errors import CourseError
from autograder.feedback_files import withdraw
from autograder.files import digest, write_atomically
from autograder.gradebook.records import Doubt, Record
from autograder.gradebook.results import read_records, read_results
from autograder.lms.roster import enrol
from autograder.rebuilding.submission import (
    TIMESTAMP_FILE,
    NotGradable,
    content_of,
    list_files,
    parse_timestamp,
)
from autograder.sandbox.launch import Sandbox, require_confinement
from autograder.sandbox.usage import MachineTrouble
from autograder.settings import require_followed

from .assignment import Assignment, load_assignment
from .marking import Marked, Marker
from .running import Bench
from .saving import Entry, Gradebook
from .summary import Summary

_SAVE_EVERY_SECONDS = 0.5
_AGAIN = "That is not held against the learner. Run `grade` to try again."


@dataclass
class Handed:
    """A learner's folder as it is now."""

    student: str
    entry: Entry
    content: str = ""
    files: dict[str, Path] = field(default_factory=dict)
    trouble: str | None = None
    flags: list[str] = field(default_factory=list)


def grade(
    course: Course,
    assignment: str,
    *,
    student: str | None = None,
    confined: bool = True,
    force: bool = False,
) -> Summary:
    if confined:
        require_confinement()
    name = course.require(assignment)
    require_followed(course.config)
    students = course.submitters(name)
    if student is not None and student not in students:
        raise CourseError(f"{course.folder('submitted', name, student)} doesn't exist.")
    asked_for = set(students) if student is None else {student}
    with course.lock(), Grader(course, load_assignment(course, name), confined) as grader:
        graded = grader.grade(sorted(asked_for), force=force)
        enrol(course)
    results = [
        each for each in read_results(grader.assignment.db, name) if each.student in asked_for
    ]
    return Summary(name, graded, results, grader.warnings)


class Grader:
    """Grades one assignment. The sandbox starts only once there is something to run."""

    def __init__(self, course: Course, assignment: Assignment, confined: bool) -> None:
        self.course, self.assignment, self.confined = course, assignment, confined
        self.gradebook = Gradebook(assignment.db, assignment.name)
        note = f"release/{assignment.name} was missing or out of date, and was made from source/."
        self.warnings = [note] if assignment.was_released else []
        self._marker: Marker | None = None

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *_: object) -> None:
        if self._marker:
            self._marker.bench.sandbox.close()

    def grade(self, students: list[str], *, force: bool = False, progress: bool = True) -> int:
        """Returns how many were new or changed."""
        records = read_records(self.assignment.db, self.assignment.name)
        times = self.gradebook.timestamps()
        db, waiting, retimed = self.assignment.db, [], []
        everyone = {row.id for row in db.rows(db.student.select())}
        self._enrolled = None if self.course.creates_students else everyone
        for student in students:
            if student != student.encode(errors="replace").decode():
                self.warnings.append(f"Not graded: rename {student!a}, as its name isn't Unicode.")
                continue
            handed = self._look_at(student, records.get(student))
            if force or not self._is_graded(handed, student in times):
                waiting.append(handed)
            elif times.get(student) != handed.entry.timestamp:
                retimed.append(handed.entry)
        self.gradebook.save(retimed)
        if waiting:
            self._start()
            hidden = None if progress else True  # None: unless this is a terminal
            entries = _in_parallel(self._mark, waiting)
            self._save(tqdm(entries, "Grading", len(waiting), leave=False, disable=hidden))
        return len(waiting)

    def _look_at(self, student: str, previous: Record | None) -> Handed:
        handed = Handed(student, Entry(student, None, None, previous))
        if self._enrolled is not None and student not in self._enrolled:
            handed.trouble = "Its learner isn't in the gradebook, and create_student is off."
            handed.content = previous.content if previous else ""
            return handed
        try:
            handed.files = list_files(
                self.course.folder("submitted", self.assignment.name, student)
            )
            stamp = handed.files.pop(TIMESTAMP_FILE, None)
            handed.content = content_of(handed.files)
        except (NotGradable, RecursionError) as error:
            handed.trouble = handed.content = str(error)
            return handed
        except OSError as error:  # not known to be a resubmission, so it clears no mark by hand
            handed.trouble = f"{Path(error.filename or '').name} can't be opened: {error.strerror}."
            handed.content = previous.content if previous else ""
            return handed
        try:
            handed.entry.timestamp = parse_timestamp(stamp.read_bytes()) if stamp else None
        except (OSError, ValueError, OverflowError):
            handed.flags.append(
                f"{TIMESTAMP_FILE} holds no readable time, so it counts as on time."
            )
        return handed

    def _fingerprint(self, handed: Handed) -> str:
        return digest(
            self.assignment.fingerprint, self.confined, handed.content, handed.flags, handed.trouble
        )

    def _is_graded(self, handed: Handed, in_gradebook: bool) -> bool:
        record = handed.entry.previous
        if record is None or record.fingerprint != self._fingerprint(handed):
            return False
        folder = self.course.folder("autograded", self.assignment.name, handed.student)
        paths = (folder / f"{template.name}.ipynb" for template in self.assignment.templates)
        return bool(record.not_graded) or (in_gradebook and all(map(Path.exists, paths)))

    def _start(self) -> None:
        if self._marker:
            return
        course, name = self.course, self.assignment.name
        sandbox = Sandbox(
            confined=self.confined, readable=course.data_folders, private=[course.root]
        )
        seed = course.seed(f"random numbers in {name}")
        bench = Bench(sandbox, course.cell_seconds, seed, course.ignored_reports)
        self._marker = Marker(bench, self.assignment.templates, course.learners_own(name))
        self.warnings += self._marker.run_solution(
            lambda notebook: course.seed(f"cases of {name}/{notebook}")
        )

    def _mark(self, handed: Handed) -> Entry:
        assert self._marker
        try:
            if handed.trouble:
                raise NotGradable(handed.trouble)
            marked = self._marker.mark(handed.files)
            marked.record.fingerprint = self._fingerprint(handed)
        except NotGradable as cause:
            marked = Marked(Record(self._fingerprint(handed), str(cause)))
        except CourseError:
            raise
        except MachineTrouble as trouble:
            marked = Marked(Record(not_graded=f"Each time it was run, {trouble}. {_AGAIN}"))
        except Exception as error:
            # It must not stop the others. With no fingerprint, it is tried again next time.
            marked = Marked(Record(not_graded=f"The grader failed on it: {error!r}."))
        marked.record.content = handed.content
        marked.record.doubts += [Doubt("time", flag) for flag in handed.flags]
        previous = handed.entry.previous
        if previous and previous.content == handed.content:
            marked.record.answers = marked.record.answers or previous.answers
        return Entry(handed.student, handed.entry.timestamp, marked, handed.entry.previous)

    def _save(self, entries: Iterable[Entry]) -> None:
        """Notebooks go first. A submission counts as graded only once the gradebook says so."""
        batch, due = [], time.monotonic() + _SAVE_EVERY_SECONDS
        for entry in entries:
            assert entry.marked
            self._write_notebooks(entry, entry.marked)
            batch.append(entry)
            if time.monotonic() > due:
                self.gradebook.save(batch)
                batch, due = [], time.monotonic() + _SAVE_EVERY_SECONDS
        self.gradebook.save(batch)

    def _write_notebooks(self, entry: Entry, marked: Marked) -> None:
        name, student = self.assignment.name, entry.student
        folder = self.course.folder("autograded", name, student)
        if not entry.previous or entry.previous.fingerprint != marked.record.fingerprint:
            withdraw(self.course, name, student)
        if marked.record.not_graded:
            shutil.rmtree(folder, ignore_errors=True)
        for stem in list(marked.notebooks):
            write_atomically(folder / f"{stem}.ipynb", marked.notebooks.pop(stem))
        if entry.timestamp and not marked.record.not_graded:  # the formgrader compares these
            write_atomically(folder / TIMESTAMP_FILE, f"{entry.timestamp} UTC".encode())


def _in_parallel(work: Callable[[Handed], Entry], waiting: list[Handed]) -> Iterator[Entry]:
    """Only a few are in hand at a time, so memory doesn't grow with the size of the class."""
    cores = len(psutil.Process().cpu_affinity()) if psutil.LINUX else os.cpu_count() or 1
    workers = cores + 1  # a spare, for while another waits on its child
    pool, rest = ThreadPoolExecutor(workers), iter(waiting)
    try:
        running = {pool.submit(work, handed) for handed in itertools.islice(rest, 4 * workers)}
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            running |= {pool.submit(work, handed) for handed in itertools.islice(rest, len(done))}
            yield from (future.result() for future in done)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
