"""Serve the desk to this machine's user alone."""

import asyncio
import contextlib
import json
import logging
import secrets
import webbrowser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import filelock
from tornado import httpserver, netutil, web

from autograder.errors import CourseError
from autograder.limits import MB

from .changes import Change, field_of, text_of
from .desk import Desk
from .page import desk_page

_HOST = "127.0.0.1"
_BUSY = "Another command, such as `grade`, is at work on this course."


class Api:
    """Each method answers the request of its name."""

    def __init__(self, desk: Desk, confined: bool) -> None:
        self.desk, self.confined = desk, confined

    def sheet(self, request: Any) -> Any:
        self.desk.look_again()
        return self.desk.sheet_for(text_of(request, "key", 300))

    def answer(self, request: Any) -> Any:
        key, alias = text_of(request, "key", 300), text_of(request, "learner", 40)
        return self.desk.answer_html(key, alias, field_of(request, "names", bool))

    def names(self, _: Any) -> Any:
        return {alias: self.desk.learners[each].name for alias, each in self.desk.students.items()}

    def change(self, request: Any) -> Any:
        change = Change.read(request)
        with self.desk.course.lock(timeout=0.5):
            return self.desk.db.transact(lambda connection: self.desk.apply([change], connection))[
                0
            ]

    def item(self, request: Any) -> Any:
        with self.desk.course.lock(timeout=0.5):
            return self.desk.change_item(request)

    def decide(self, request: Any) -> Any:
        from .decisions import Decision  # it brings the grader, which opening the desk needn't

        with self.desk.course.lock(timeout=0.5):
            Decision(self.desk, request, self.confined).carry_out()

    def view(self, request: Any) -> Any:
        from .views import Views

        views = Views(self.desk, field_of(request, "names", bool))
        page, _, about = text_of(request, "page", 300).partition("/")
        if page == "learner":
            return views.learner(about)
        if page == "learners":
            return views.learners(about)
        if page == "copying":
            return views.copying(int(about) if about.isdecimal() else 0)
        return views.queue()


class _Handler(web.RequestHandler):
    def initialize(self, api: Api, token: str, worker: ThreadPoolExecutor) -> None:
        self.api, self.token, self.worker = api, token, worker

    def prepare(self) -> None:
        given = self.request.headers.get("X-Token") or self.get_query_argument("token", "")
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Frame-Options", "DENY")
        if not secrets.compare_digest(given.encode(), self.token.encode()):
            self.set_status(403)
            self.set_header("Content-Type", "text/plain")
            self.finish("Open the address that `mark` printed. It is new each time.")

    async def get(self, _: str = "") -> None:
        self.finish(await self._in_turn(lambda: desk_page(self.api.desk)))

    async def post(self, name: str = "") -> None:
        try:
            request = json.loads(self.request.body)
            reply = {"result": await self._in_turn(lambda: getattr(self.api, name)(request))}
        except (CourseError, json.JSONDecodeError) as error:
            self.set_status(400)
            reply = {"error": str(error)}
        except (filelock.Timeout, OSError) as error:  # worth trying again
            self.set_status(503)
            reply = {"error": _BUSY if isinstance(error, filelock.Timeout) else str(error)}
        self.finish(reply)

    async def _in_turn(self, work: Callable[[], Any]) -> Any:
        return await asyncio.get_running_loop().run_in_executor(self.worker, work)


def serve(desk: Desk, port: int | None, browser: bool, confined: bool) -> None:
    """Prints the address, and serves until interrupted."""
    logging.getLogger("tornado.access").setLevel(logging.CRITICAL)  # it would print the token
    with contextlib.suppress(KeyboardInterrupt), ThreadPoolExecutor(1) as worker:
        asyncio.run(_serve(Api(desk, confined), port, browser, worker))


async def _serve(api: Api, port: int | None, browser: bool, worker: ThreadPoolExecutor) -> None:
    # A browser keeps unsaved changes by port, so a desk comes back on the same one if it can.
    usual = 20_000 + int(api.desk.id, 16) % 10_000
    for candidate in (usual, 0) if port is None else (port,):
        with contextlib.suppress(OSError):
            sockets = netutil.bind_sockets(candidate, _HOST)
            break
    else:
        raise CourseError(f"Port {port} is taken. Choose another.")
    token = secrets.token_hex(24)
    shared = {"api": api, "token": token, "worker": worker}
    methods = "|".join(name for name in vars(Api) if not name.startswith("_"))
    app = web.Application([("/", _Handler, shared), (f"/api/({methods})", _Handler, shared)])
    httpserver.HTTPServer(app, max_body_size=MB).add_sockets(sockets)
    address = f"http://{_HOST}:{sockets[0].getsockname()[1]}/?token={token}"
    print(f"The desk is at {address}\nMarks are saved as you go. Ctrl+C stops it.", flush=True)
    for key in list(api.desk.questions)[:1]:  # while the browser starts
        worker.submit(api.desk.sheet_for, key)
    if browser:
        webbrowser.open(address)
    await asyncio.Event().wait()
