"""What a cell defines and uses, read from its text without running it."""

import ast
import builtins
import re
import symtable
import threading
import warnings
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache

_MAGIC = re.compile(r"^([ \t]*)(?:\w+[ \t]*=[ \t]*)?[%!].*", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)
_FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_BUILTINS = frozenset(dir(builtins))
_parsing = threading.Lock()  # Python 3.11's parser and its warning filters aren't thread-safe


@dataclass(frozen=True)
class Facts:
    """`shape` is the code without its comments and layout. `functions` holds each one's shape."""

    is_python: bool
    shape: str
    functions: dict[str, str] = field(default_factory=dict)
    defines: Set[str] = frozenset()
    uses_now: Set[str] = frozenset()  # as the cell runs
    uses: Set[str] = frozenset()  # also when its functions are called
    definitions: Sequence[tuple[Set[str], str]] = ()  # each statement that gives names, with them
    imports: Set[str] = frozenset()


@lru_cache(maxsize=512)
def facts(source: str) -> Facts:
    with _parsing, warnings.catch_warnings(action="ignore"):
        for text in (source, _MAGIC.sub(r"\1pass", source)):
            try:
                return _analyse(text)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    names = _DEFINITION.findall(source)
    return Facts(False, source, dict.fromkeys(names, source), frozenset(names))


def _analyse(text: str) -> Facts:
    tree, table = ast.parse(text), symtable.symtable(text, "<cell>", "exec")
    lines, symbols = text.split("\n"), table.get_symbols()
    shapes = [ast.dump(node) for node in tree.body]
    functions, definitions = {}, []
    for node, shape in zip(tree.body, shapes):
        if isinstance(node, _FUNCTION):
            functions[node.name] = shape
        if names := _names_given_by(node):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            definitions.append((names, "\n".join(lines[first - 1 : node.end_lineno])))
    defines = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    uses_now = {s.get_name() for s in symbols if s.is_referenced()} - _BUILTINS
    uses = uses_now | set(_globals_used(table)) - _BUILTINS
    imports = {s.get_name() for s in symbols if s.is_imported()}
    return Facts(True, "".join(shapes), functions, defines, uses_now, uses, definitions, imports)


def _names_given_by(node: ast.stmt) -> set[str]:
    if isinstance(node, _FUNCTION):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in node.names}
    targets = node.targets if isinstance(node, ast.Assign) else []
    return {target.id for target in targets if isinstance(target, ast.Name)}


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    for inner in table.get_children():
        yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from _globals_used(inner)
