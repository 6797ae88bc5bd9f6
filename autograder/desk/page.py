"""The desk's page, whole in one file, whether it is served or shared."""

import base64
import hashlib
from typing import Any

from markupsafe import Markup

from autograder.reporting.pages import render

from . import STATIC
from .desk import Desk

_SCRIPTS = ("tools", "outbox", "backend", "rubric", "marking", "views", "main")


def desk_page(desk: Desk, shared: dict[str, Any] | None = None) -> bytes:
    script = "\n".join((STATIC / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    keys = [sheet["key"] for sheet in shared["sheets"]] if shared else list(desk.questions)
    return render(
        "desk",
        assignment=desk.assignment,
        is_shared=bool(shared),
        setup={"desk": desk.id, "assignment": desk.assignment, "keys": keys, "shared": shared},
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=Markup((STATIC / "desk.css").read_text(encoding="utf-8")),
    )
