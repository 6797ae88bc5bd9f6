"""Check what is about to be handed out against the source, whatever the files are called."""

import contextlib
import difflib
import gzip
import html
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import CourseError
from autograder.limits import MB
from autograder.notebooks import Cell, Notebook
from perceptron_course.checks.catalogue import checks_file

from .source import Source

_MARKER = r"(begin|end)[ _-]*(solutions?|hidden[ _-]*tests?|mark(ing)?[ _-]*scheme)"
_MARKER_LINE = re.compile(rf"^\W*(#|=)\W*{_MARKER}\W*$", re.IGNORECASE)
_REMARK = re.compile(r"^\s*[^#\s].*#+\s*(\w+)\s*([:(-].*)?$")
_SIGNS = re.compile(r"(?i:[#=](begin)(solution|hiddentests|markscheme))|nbgrader:\{.*?grade_id:")
_NOISE = re.compile(r"""\\n|[\s\0\\"']+""")
_MOST_BYTES = 50 * MB  # of one file, that are searched
_TELLING_LINE, _TELLING_TOTAL = 10, 16  # characters, without spaces


@dataclass
class Sorted:
    """The source's files: `withheld` stay out of the handout, and `secret` out of grading too."""

    withheld: list[str] = field(default_factory=list)
    secret: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def require_no_marker(cell: Cell) -> None:
    """For a finished cell. A marker that is still there was misspelt, and has hidden nothing."""
    for line in cell.source.split("\n"):
        remark = cell.is_answer and cell.kind == "code" and _REMARK.match(line)
        is_blank = remark and difflib.get_close_matches(remark[1].lower(), ["blank"], cutoff=0.8)
        if _MARKER_LINE.match(line) or (is_blank and remark and remark[1].lower() != "black"):
            raise CourseError(
                f"This line would be handed out, and the solution with it: {line.strip()}  The "
                "markers are `# blank` at the end of a line, in a notebook with checks, and "
                "`### BEGIN SOLUTION`, `### BEGIN HIDDEN TESTS` and `=== BEGIN MARK SCHEME ===`, "
                "each with its END."
            )


def sort_files(source: Source, released: Mapping[str, Notebook]) -> Sorted:
    cells = [cell for notebook in released.values() for cell in notebook.cells]
    public = _squeezed("\n".join(cell.source for cell in cells))
    solved = [cell for notebook in source.notebooks.values() for cell in notebook.cells]
    secrets = [lines for cell in solved if (lines := _telling_lines(cell.source, public))]
    checks = {checks_file(notebook.exercise or "") for notebook in source.notebooks.values()}
    theirs, result = source.course.learners_own(source.name), Sorted()
    for name, path in source.files.items():
        if name in theirs and name.endswith(".py"):
            if b"BEGIN SOLUTION" not in path.read_bytes():
                result.withheld.append(name)
                result.warnings.append(
                    f"{name} is left out of the handout, as it may be your solved copy. To hand it "
                    "out, put its answers between ### BEGIN SOLUTION and ### END SOLUTION."
                )
        elif any(_gives_away(text, secrets) for text in _texts(_start_of(path))):
            if name in checks or _is_used(name, cells):
                result.warnings.append(f"{name} is handed out, and seems to hold a solution.")
                continue
            result.withheld.append(name)
            result.secret += [] if _is_used(name, solved) else [name]
            result.warnings.append(f"{name} holds a solution, so it is left out of the handout.")
    for answer in (cell for cell in solved if cell.is_answer):
        lines = _telling_lines(
            answer.source, "".join(_squeezed(c.source) for c in cells if c.is_answer)
        )
        if sum(map(len, lines)) > 2 * _TELLING_TOTAL and all(line in public for line in lines):
            result.warnings.append(f"Another cell of the handout repeats {answer.grade_id!r}.")
    return result


def _is_used(name: str, cells: list[Cell]) -> bool:
    """Whether a cell that is run imports it, or names it."""
    path = Path(name)
    module = re.escape(path.with_suffix("").parts[0])
    imports = rf"|^\s*(import|from) .*\b{module}\b" if path.suffix == ".py" else ""
    used = re.compile(rf"(?<![\w.-]){re.escape(path.name)}(?![\w.]){imports}", re.MULTILINE)
    return any(used.search(cell.source) for cell in cells if cell.kind == "code" and cell.is_run)


def _squeezed(text: str) -> str:
    """What survives being saved as JSON, UTF-16 or a script."""
    return _NOISE.sub("", text)


def _telling_lines(source: str, public: str) -> list[str]:
    lines = (_squeezed(re.sub(r"\s*#.*", "", line)) for line in source.split("\n"))
    return [line for line in lines if len(line) >= _TELLING_LINE and line not in public]


def _gives_away(text: str, secrets: list[list[str]]) -> bool:
    if _SIGNS.search(text):
        return True
    for lines in secrets:
        found = sum(len(line) for line in lines if line in text)
        if found >= _TELLING_TOTAL and 2 * found >= sum(map(len, lines)):
            return True
    return False


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_MOST_BYTES)


def _texts(data: bytes, depth: int = 2) -> Iterator[str]:
    """The file's text, also without its HTML, and that of whatever is packed in it."""
    text = data.decode(errors="ignore")
    yield _squeezed(text)
    if "</" in text:
        yield _squeezed(html.unescape(re.sub(r"<[^<>]*>", "", text)))
    with contextlib.suppress(Exception):  # whatever is wrong with it, nobody can unpack it either
        if depth and data.startswith(b"\x1f\x8b"):
            yield from _texts(gzip.GzipFile(fileobj=io.BytesIO(data)).read(_MOST_BYTES), depth - 1)
        elif depth and data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            for entry in archive.infolist():
                if entry.file_size < _MOST_BYTES:
                    yield from _texts(archive.read(entry), depth - 1)
