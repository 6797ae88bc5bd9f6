"""Turn a solution's `# blank` lines into lines for the learner to fill in."""

import ast
import re

from autograder.errors import CourseError

_MARKER = re.compile(r"(?<=\S)[ \t]*#+[ \t]*blank[ \t]*$", re.MULTILINE | re.IGNORECASE)


def without_reference(source: str) -> str:
    """Only the solution's checks are told that they are looking at the reference."""
    return re.sub(r"(Checker\([^)]*?),\s*reference\s*=\s*True", r"\1", source)


def blanks(source: str) -> list[ast.expr]:
    """The value of each assignment or `return` that ends on a line marked `# blank`."""
    marked = {number for number, line in enumerate(source.split("\n"), 1) if _MARKER.search(line)}
    if not marked:
        return []
    found = {
        node.end_lineno: node.value
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Return)
        and node.end_lineno in marked
        and node.value
    }
    if stray := sorted(marked - found.keys()):
        line = source.split("\n")[stray[0] - 1].strip()
        raise CourseError(f"`# blank` must end an assignment or a return, and this doesn't: {line}")
    return [found[number] for number in sorted(marked)]


def blank_out(source: str) -> str:
    """`update = a * b  # blank` becomes `update = ...  # your code`, still valid Python."""
    lines = source.split("\n")
    for value in reversed(blanks(source)):
        first = value.lineno - 1
        last = next(i for i in range(first, len(lines)) if _MARKER.search(lines[i]))
        start = lines[first].encode()[: value.col_offset].decode()
        while not start.strip(" ("):  # the value opens with a bracket on the line before
            first -= 1
            start = lines[first]
        lines[first : last + 1] = [f"{start.rstrip(' (')} ...  # your code"]
    return "\n".join(lines)
