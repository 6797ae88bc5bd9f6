"""IPython's hooks, with which a learner's code could rewrite, skip or excuse a later test."""

import ast
import builtins
import codeop
import sys
from operator import attrgetter
from typing import Any

from IPython.core import compilerop, interactiveshell

# A copy, so that what the learner's code puts in `builtins` doesn't change the functions below.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

_SETTINGS = """
    __class__ ast_transformers input_transformers_post ast_node_interactivity custom_exceptions
    compile displayhook display_formatter input_transformer_manager loop_runner trio_runner
    display_trap.hook input_transformer_manager.cleanup_transforms
    input_transformer_manager.line_transforms input_transformer_manager.token_transformers
    prefilter_manager._transformers prefilter_manager._checkers
"""


class Hooks:
    """A note of the hooks as the instructor's cells left them, and a way back to it."""

    def __init__(self, shell: Any, stderr: Any) -> None:
        plain = shell.display_formatter.formatters["text/plain"]
        self._parts = [shell, shell.compile, shell.input_transformer_manager, shell.displayhook]
        self._parts += [shell.prefilter_manager, shell.display_formatter, plain, stderr]
        kinds = {kind for part in self._parts for kind in type(part).__mro__[:2]}
        self._classes = [kind for kind in kinds if kind.__module__.startswith(("IPy", "autogr"))]
        self._tables = [vars(each) for each in (builtins, ast, codeop, compilerop)]
        self._tables += [vars(interactiveshell), plain.type_printers]
        self._tables += shell.magics_manager.magics.values()
        self._settings = [(sys, "stderr"), (plain, "float_format"), (plain, "enabled")]
        for owner, _, name in (path.rpartition(".") for path in _SETTINGS.split()):
            self._settings.append((attrgetter(owner)(shell) if owner else shell, name))
        self._namespace = shell.user_ns
        self.keep()

    def keep(self) -> None:
        self._kept_classes = [dict(vars(kind)) for kind in self._classes]
        self._kept_tables = [dict(table) for table in self._tables]
        self._kept_parts = [dict(vars(part)) for part in self._parts]
        self._kept_settings = [_copy(getattr(*setting)) for setting in self._settings]
        self._get_ipython = self._namespace.get("get_ipython")

    def differ(self, restore: bool) -> bool:
        """A new magic or builtin is no difference, as a task may ask for one."""
        undo: list[tuple[Any, ...]] = []
        for (owner, name), kept in zip(self._settings, self._kept_settings):
            if (now := getattr(owner, name, None)) is not kept and now != kept:
                undo.append((setattr, owner, name, _copy(kept)))
        for table, kept in zip(self._tables, self._kept_tables):
            if not kept.items() <= table.items():
                undo.append((table.update, kept))
        for kind, kept in zip(self._classes, self._kept_classes):
            if (now := vars(kind)) != kept:
                undo += [(delattr, kind, name) for name in now.keys() - kept.keys()]
                undo += [(setattr, kind, n, old) for n, old in kept.items() if now.get(n) != old]
        for part, kept in zip(self._parts, self._kept_parts):
            if len(own := vars(part)) != len(kept):
                new = own.keys() - kept.keys()
                undo += [(own.pop, n) for n in new if callable(getattr(type(part), n, None))]
        if self._namespace.get("get_ipython") != self._get_ipython:
            undo.append((self._namespace.update, {"get_ipython": self._get_ipython}))
        for step, *arguments in undo if restore else []:
            step(*arguments)
        return bool(undo)


def _copy(value: Any) -> Any:
    return list(value) if type(value) is list else value
