"""Read the names that Canvas, Moodle and Blackboard give to the files in a download."""

import contextlib
import os
import re
from dataclasses import replace
from datetime import datetime
from posixpath import dirname

from .archive import Entry, Unreadable
from .attempts import Claim, Sender

# A download may have been unpacked and zipped again, inside any number of folders.
_FOLDERS = r"(?:[^/]*/)*?"
_CANVAS_END = r"_(?:(?P<upload>[1-9][0-9]{0,19})_|(?=(?:text|link)\.html$)))(?P<file>[^/]+)"
_CANVAS = re.compile(
    _FOLDERS + r"(?P<prefix>(?P<name>[^/]*?)(?:_LATE)?_(?P<id>[1-9][0-9]{0,19})" + _CANVAS_END
)
_ANONYMOUS = re.compile(_FOLDERS + r"(?P<prefix>(?:LATE_)?anon_(?P<id>[A-Za-z0-9]+)" + _CANVAS_END)
_MOODLE = re.compile(
    _FOLDERS + r"(?P<prefix>(?P<name>[^/]*?)(?:_(?P<id>[0-9]+))?_assignsubmission_)[a-z]+"
    r"(?:_?/|_)(?P<file>.+)"
)
_BLACKBOARD = re.compile(
    _FOLDERS + r"(?P<head>[^/]+?)_attempt_(?P<stamp>[0-9]{4}(?:-[0-9]{2}){5})"
    r"(?:\.txt|_(?P<file>.+))"
)
_RECEIPT_NAME = re.compile(r"[^:\n]*: *(.*) \((\S+)\)")
RECEIPT = "Blackboard receipt.txt"


def platform_claims(entries: list[Entry], title: str) -> dict[Entry, Claim]:
    """The entries that are named in a platform's way, of which a plain zip has none.

    `title` is what an earlier download called the assignment.
    """
    return _blackboard(entries, title) | _moodle(entries) or _canvas(entries)


def _matches(pattern: re.Pattern[str], entries: list[Entry]) -> dict[Entry, re.Match[str]]:
    return {entry: match for entry in entries if (match := pattern.fullmatch(entry.name))}


def _canvas(entries: list[Entry]) -> dict[Entry, Claim]:
    claims = {}
    named, anonymous = _matches(_CANVAS, entries), _matches(_ANONYMOUS, entries)
    is_anonymous = anonymous.keys() >= named.keys()  # and not just one learner called Anon
    for entry, match in (anonymous if is_anonymous else named).items():
        if is_anonymous:
            sender = Sender("Canvas", f"anon-{match['id']}", lasting=False)
        else:
            sender = Sender("Canvas", match["id"], match["name"])
        claims[entry] = Claim(
            sender,
            replace(entry, name=match["file"]),
            upload=int(match["upload"] or 0),
            late="LATE" in match["prefix"].split("_"),
            prefix=match["prefix"],
        )
    # ada_2027_1_rule.ipynb looks like Canvas's too. Taken so, it would merge a whole class.
    senders = {claim.sender for claim in claims.values()}
    one_name_each = len(senders) == len({sender.key for sender in senders})
    one_folder = len({dirname(entry.name) for entry in claims}) == 1
    strays = sum(entry.is_notebook for entry in entries if entry not in claims)
    return claims if one_name_each and one_folder and strays <= 2 * len(claims) else {}


def _moodle(entries: list[Entry]) -> dict[Entry, Claim]:
    return {
        entry: Claim(
            # Those in no group hand in together, under a name with no number.
            Sender("Moodle", match["id"] or "default", match["name"], lasting=False),
            replace(entry, name=match["file"]),
            prefix=f"{match['prefix']}file_/",
        )
        for entry, match in _matches(_MOODLE, entries).items()
    }


def _blackboard(entries: list[Entry], known: str) -> dict[Entry, Claim]:
    matches = _matches(_BLACKBOARD, entries)
    # A head is TITLE_USERNAME, and either may hold `_`. A receipt says where to cut. Without
    # one, the title is the known one, or what all the heads begin with.
    names, titles = {}, set()
    for entry, match in matches.items():
        name, username = ("", "") if match["file"] else _read_receipt(entry)
        if username and match["head"].endswith(f"_{username}"):
            names[username] = name
            titles.add(match["head"].removesuffix(username))
    shared = os.path.commonprefix([match["head"] for match in matches.values()])  # noqa: RUF071
    cuts = [*sorted(titles), f"{known}_", shared[: shared.rfind("_") + 1]]
    claims = {}
    for entry, match in matches.items():
        head = match["head"]
        title = next(cut for cut in cuts if head.startswith(cut)) or head[: head.rfind("_") + 1]
        username = head.removeprefix(title)
        with contextlib.suppress(ValueError):  # not a date, so not Blackboard's
            claims[entry] = Claim(
                Sender("Blackboard", username.lower(), names.get(username, "")),
                replace(entry, name=match["file"] or RECEIPT),
                time=str(datetime.strptime(match["stamp"], "%Y-%m-%d-%H-%M-%S")),
                title=title[:-1],
            )
    return claims


def _read_receipt(entry: Entry) -> tuple[str, str]:
    """The name and the username on its first line, `Name: Jane Doe (jdoe)`."""
    with contextlib.suppress(Unreadable):
        text = entry.read()[:500].decode(errors="replace") if entry.size < 2**20 else ""
        if match := _RECEIPT_NAME.match(text):
            return match[1], match[2]
    return "", ""
