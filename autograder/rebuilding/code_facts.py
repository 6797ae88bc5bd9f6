"""What a cell defines and uses, read from its text without running it."""

import ast
import builtins
import re
import symtable
import threading
import warnings
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache

_MAGIC = re.compile(r"^([ \t]*)(?:\w+[ \t]*=[ \t]*)?[%!].*", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)
_FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_BUILTINS = frozenset(dir(builtins))
_parsing = threading.Lock()  # Python 3.11's parser and its warning filters aren't thread-safe


@dataclass(frozen=True)
class Facts:
    """`text` is the cell without its magics. What needs its syntax tree is seldom asked for."""

    text: str
    is_python: bool
    defines: Set[str] = frozenset()
    imports: Set[str] = frozenset()
    uses_now: Set[str] = frozenset()  # as the cell runs
    uses: Set[str] = frozenset()  # also when its functions are called

    @cached_property
    def _statements(self) -> list[ast.stmt]:
        with _parsing, warnings.catch_warnings(action="ignore"):
            return ast.parse(self.text).body if self.is_python else []

    @cached_property
    def shape(self) -> str:
        """The code without its comments and layout."""
        return "".join(map(_dump, self._statements)) if self.is_python else self.text

    @cached_property
    def functions(self) -> dict[str, str]:
        """The shape of each."""
        if not self.is_python:
            return dict.fromkeys(self.defines, self.text)
        return {node.name: _dump(node) for node in self._statements if isinstance(node, _FUNCTION)}

    @cached_property
    def counters(self) -> set[str]:
        """The names that only a `for` line gives."""
        loops = (node.target for node in self._statements if isinstance(node, ast.For))
        names = {each.id for loop in loops for each in ast.walk(loop) if isinstance(each, ast.Name)}
        return names.difference(*map(_names_given_by, self._statements))

    @cached_property
    def definitions(self) -> Sequence[tuple[Set[str], str]]:
        """Each statement that gives names, with them."""
        lines, found = self.text.split("\n"), []
        for node in self._statements:
            if names := _names_given_by(node):
                first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
                found.append((names, "\n".join(lines[first - 1 : node.end_lineno])))
        return found


@lru_cache(maxsize=512)
def facts(source: str) -> Facts:
    with _parsing, warnings.catch_warnings(action="ignore"):
        for text in (source, _MAGIC.sub(r"\1pass", source)):
            try:
                return _analyse(text)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    return Facts(source, False, frozenset(_DEFINITION.findall(source)))


def _analyse(text: str) -> Facts:
    table = symtable.symtable(text, "<cell>", "exec")
    symbols = table.get_symbols()
    imports = {s.get_name() for s in symbols if s.is_imported()}
    defines = {s.get_name() for s in symbols if s.is_assigned()} | imports
    uses_now = {s.get_name() for s in symbols if s.is_referenced()} - _BUILTINS
    uses = uses_now | set(_globals_used(table)) - _BUILTINS
    return Facts(text, True, defines, imports, uses_now, uses)


def _dump(node: ast.stmt) -> str:
    try:
        return ast.dump(node)
    except RecursionError:  # such as a sum of a thousand terms
        return repr(node)


def _names_given_by(node: ast.stmt) -> set[str]:
    if isinstance(node, _FUNCTION):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in node.names}
    targets = node.targets if isinstance(node, ast.Assign) else []
    return {target.id for target in targets if isinstance(target, ast.Name)}


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    for inner in table.get_children():
        if isinstance(inner, symtable.Function):
            yield from inner.get_globals()
        else:
            yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from _globals_used(inner)
