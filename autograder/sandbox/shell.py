"""IPython's own shell, reporting to the grader where ipykernel's would report to a browser."""

import base64
import builtins
import contextlib
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import print_figure
from IPython.utils.text import LSString, SList

from .authors import Authors
from .hooks import Hooks
from .obstacles import Obstacle, cannot_work, is_needless, obstacle_behind, obstacle_in

# A copy, so that what the learner's code puts in `builtins` doesn't change the functions below.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

_MAY_BE_MAGIC = re.compile(r"(^|=)[\s\\]*[%!?,;/]|\?")
# How doctest, unittest and pytest sum up.
FAILED_TESTS = re.compile(r"Test Failed\*|^Failed example|^FAILED\b|(?<!\d)[1-9]\d* failed\b", re.M)
TESTS_FAILED = "it printed that a test had failed"
_MOST_FIGURES, _MOST_FIGURE_CHARS = 8, 1_400_000


@dataclass
class Cell:
    """The cell that is running: what the grader asked for, and then what came of it."""

    source: str = ""
    role: str = "given"  # or "learner", or "test"
    visible: str = ""  # the source without its hidden parts, if it has any
    draw: bool = False
    forgiving: bool = False  # whether to go on past a statement that can't work here
    sets_hooks: bool = False  # whether it is trusted to

    name: str = ""
    finished: bool = False
    changed_hooks: bool = False
    errors: list[BaseException] = field(default_factory=list)
    result: Any = None
    value: str | None = None
    figures: list[str] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)  # by line
    report: str = ""  # what the test itself wrote to stderr
    unexplained: str = ""  # what nobody that we know wrote there
    signs: set[str] = field(default_factory=set)  # of a failure, which prove none


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """Tokenising takes longer than most cells do to run, and most hold no magic."""
        may_be_magic = any(map(_MAY_BE_MAGIC.search, lines))
        return list(super().do_token_transforms(lines)) if may_be_magic else lines


class _Formatter(DisplayFormatter):
    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        """Drawing costs more than all the rest, so it is done only if somebody will look."""
        shell: Any = self.parent
        is_seen = shell.cell.draw or not isinstance(shell.display_pub, _Publisher)  # or captured
        data, about = super().format(
            obj, include if is_seen or include else {"text/plain"}, exclude
        )
        if shell.cell.draw and data and "image/png" not in data and hasattr(obj, "savefig"):
            data["image/png"] = print_figure(obj)  # they chose a format that we don't show
        return data, about


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **__: Any) -> None:
        shell: Any = self.shell
        if not shell.keep_figure(data) and "text/plain" in data:
            shell.stdout.keep(f"{data['text/plain']}\n")

    def clear_output(self, wait: bool = False) -> None:
        """An error that has been reported stays reported."""


class _ResultHook(DisplayHook):
    def quiet(self) -> bool:
        shell: Any = self.shell  # whose history lacks a test's hidden part
        hidden = shell.cell.visible and shell.cell.source
        return bool(self.semicolon_at_end_of_expression(hidden) if hidden else super().quiet())

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        shell: Any = self.shell
        shell.keep_figure(format_dict)
        if shell.cell.value is None:  # nbgrader reads the first
            shell.cell.result, shell.cell.value = self._, str(format_dict.get("text/plain", ""))

    def finish_displayhook(self) -> None:
        self._is_active = False


class Shell(InteractiveShell):
    cell = Cell()
    guard: Hooks
    authors: Authors
    stdout: Any
    has_network = True
    _depth = 0
    _needs_a_loop = False
    _unbound: frozenset[str] = frozenset()  # names in the statements that were skipped

    def __init__(self, **options: Any) -> None:
        super().__init__(displayhook_class=_ResultHook, display_pub_class=_Publisher, **options)
        self.input_transformer_manager = _Transformer()

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)
        self.configurables.append(self.display_formatter)

    def init_virtualenv(self) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit

    def _tee(self, channel: str) -> Any:
        """IPython would keep all that is printed, without limit."""
        return contextlib.nullcontext()

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """Jupyter runs every cell in an event loop. Here that waits until one might notice."""
        self._needs_a_loop |= "asyncio" in raw_cell
        if self._needs_a_loop and not self._depth:
            return True
        may_be = "await" in raw_cell or "async" in raw_cell  # asking compiles the cell once more
        return may_be and bool(super().should_run_async(raw_cell, **options))

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """There is no window or widget to draw in."""
        return super().enable_matplotlib(gui if gui == "agg" else "inline")

    def keep_figure(self, data: dict[str, Any]) -> bool:
        """Or whatever else says more than its plain text. Returns whether there was any."""
        png = data.get("image/png") if self.cell.draw else None
        if written := data.get("text/markdown") or data.get("text/latex"):
            self.stdout.keep(f"{written}\n")
        text = base64.b64encode(png).decode() if isinstance(png, bytes) else png
        if text and len(text) < _MOST_FIGURE_CHARS and len(self.cell.figures) < _MOST_FIGURES:
            self.cell.figures.append(text.strip())
        return bool(png or written)

    def guard_hooks(self) -> None:
        """An instructor's cell runs under the instructor's hooks."""
        if (cell := self.cell).role != "learner":
            cell.changed_hooks |= self.guard.differ(restore=not cell.sets_hooks)

    def transform_ast(self, node: Any) -> Any:
        if not self._depth:
            self.guard.differ(restore=self.cell.role != "learner")  # a callback has just run
        return InteractiveShell.transform_ast(self, node)

    async def run_ast_nodes(self, nodelist: Any, cell_name: str, *more: Any, **options: Any) -> Any:
        cell, is_outermost = self.cell, not self._depth
        cell.name = cell.name or cell_name
        if is_outermost and cell.visible:
            history: Any = self.history_manager
            history.input_hist_parsed[-1] = history.input_hist_raw[-1] = cell.visible
            history._i00 = self.user_ns[f"_i{len(history.input_hist_raw) - 1}"] = cell.visible
        self._depth += 1
        try:
            failed = await super().run_ast_nodes(nodelist, cell_name, *more, **options)
        finally:
            self._depth -= 1
        cell.finished = is_outermost and not failed
        return failed

    async def run_code(self, code_obj: CodeType, result: Any = None, **options: Any) -> bool:
        """Runs one statement, and says whether the cell must stop there."""
        cell, known = self.cell, len(self.cell.errors)
        failed = bool(await super().run_code(code_obj, result, **options))
        if self._depth == 1:
            self.guard_hooks()
        if not (failed and cell.forgiving and cell.errors[known:]):
            return failed
        error = cell.errors[-1]
        follows = isinstance(error, NameError) and error.name in self._unbound
        if not (follows or obstacle_behind(error)):
            return True
        self._unbound |= {*code_obj.co_names}
        cell.skipped.append(min((n for *_, n in code_obj.co_lines() if n), default=0))
        del cell.errors[known:]
        result.error_in_exec = None
        return False

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Every error comes here, also one that a magic then swallows. None is formatted."""
        try:
            error = self._get_exc_info(exc_tuple)[1]
        except ValueError as nothing_to_show:
            error = nothing_to_show
        self.cell.errors.append(error)
        if obstacle := obstacle_behind(error):
            self.cell.obstacles.append(obstacle)

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {"ename": "", "evalue": "", "traceback": []}

    def skips(self, command: str) -> bool:
        kind = self.cell.role != "test" and cannot_work(command, self.has_network)
        if kind:
            frame: Any = sys._getframe()
            while frame and frame.f_code.co_filename != self.cell.name:
                frame = frame.f_back
            self.cell.skipped.append(frame.f_lineno if frame else 0)
            if not is_needless(command):
                self.cell.obstacles.append(Obstacle(kind, command.strip()[:200]))
        return bool(kind)

    def system(self, cmd: str) -> None:
        """IPython's own needs a terminal, and a session that would outlive the submission."""
        if cmd.rstrip().endswith("&"):
            raise OSError("Background processes not supported.")
        command, code = self.var_expand(cmd, depth=1), 0
        if not self.skips(command):
            with subprocess.Popen(
                command,
                shell=True,
                executable=shutil.which("bash") if os.name == "posix" else None,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
            ) as process:
                while process.stdout and (text := process.stdout.read(65536)):
                    self.hear_program(text)
                    sys.stdout.write(text)
            code, caller = process.returncode, sys._getframe(1).f_code
            if code and self.authors.role_of(caller) != "learner":
                self.cell.signs.add("a shell line failed")
        self.user_ns["_exit_code"] = code

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        if self.skips(cmd):
            return SList() if split else LSString()
        output = super().getoutput(cmd, split, depth + 1)
        self.hear_program("\n".join(output) if split else output)
        return output

    def hear_program(self, text: str) -> None:
        if FAILED_TESTS.search(text):
            self.cell.signs.add(TESTS_FAILED)
        if len(self.cell.obstacles) < 10 and (obstacle := obstacle_in(text)):
            self.cell.obstacles.append(obstacle)
