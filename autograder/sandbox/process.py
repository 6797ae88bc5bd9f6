"""The grader's handle on one submission's process."""

import contextlib
import json
import secrets
import signal
import socket
import time
from collections.abc import Callable
from typing import Any

import psutil

from autograder import limits

from .usage import POLL_SECONDS, Clock, Family, MachineTrouble, Stopped

_TOO_BRIEF_TO_MATTER = 0.01  # seconds
_SECONDS_TO_STOP = 1  # once it is interrupted
_OWN_DOING = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "SIGXFSZ", "SIGALRM", "SIGPIPE")
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)


class Died(Stopped):
    """It exited or crashed, as the learner's code can make it do."""


class Child:
    """`ending` gives the exit code, or minus the signal, or None if that can't be known."""

    def __init__(
        self, family: Family, connection: socket.socket, ending: Callable[[], int | None]
    ) -> None:
        self.family, self._connection, self._ending = family, connection, ending
        connection.settimeout(POLL_SECONDS)
        self._next_poll = time.monotonic() + POLL_SECONDS

    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        """One request and its reply, in which "overran" says that it had to be interrupted.

        The nonce keeps stray writes from passing for a reply.
        """
        nonce = secrets.token_hex(8)
        line = json.dumps({**request, "nonce": nonce}).encode() + b"\n"
        return self.exchange(line, nonce, seconds)

    def exchange(self, unsent: bytes, nonce: str, seconds: float) -> dict[str, Any]:
        received, started = bytearray(), time.monotonic()
        clock, overran = Clock(seconds), ""
        try:
            while not received.endswith(b"\n"):
                with contextlib.suppress(TimeoutError):
                    if unsent:
                        unsent = unsent[self._connection.send(unsent) :]
                    else:
                        received += self._receive(len(received))
                if time.monotonic() > self._next_poll and not received.endswith(b"\n"):
                    if clock.is_up(self._poll()):
                        if overran:
                            raise Stopped(overran)
                        overran = f"it ran for more than {seconds:g} seconds"
                        clock = Clock(_SECONDS_TO_STOP)
                        self.family.signal(signal.SIGINT)  # as Jupyter does, which keeps its state
                    self._next_poll = time.monotonic() + POLL_SECONDS
            # Now, or a later cell would be blamed for what this one left behind.
            if time.monotonic() - started > _TOO_BRIEF_TO_MATTER:
                self._poll()
        except (OSError, psutil.Error) as error:
            raise (Stopped(overran) if overran else self._cause_of_death()) from error
        with contextlib.suppress(ValueError, RecursionError):
            reply = json.loads(received)
            if isinstance(reply, dict) and reply.get("nonce") == nonce:
                if reply.get("interrupted") and not overran:
                    raise MachineTrouble("its process was interrupted from outside")
                return {**reply, "overran": overran}
        raise Stopped("it wrote to the grader's own channel")

    def _poll(self) -> list[psutil.Process]:
        if self.family.head.status() == psutil.STATUS_ZOMBIE:  # its workers keep the channel open
            raise ConnectionError
        self.family.check(members := self.family.members())
        return members

    def _receive(self, so_far: int) -> bytes:
        if so_far > limits.MAX_REPLY_BYTES:
            raise Stopped(f"it gave a result of more than {limits.MAX_REPLY_BYTES // limits.MB} MB")
        if data := self._connection.recv(65536):
            return data
        raise ConnectionError

    def _cause_of_death(self) -> Exception:
        code = self._ending()
        if code is None:
            return MachineTrouble("its process was lost")
        if code >= 0 or any(-code == getattr(signal, name, None) for name in _OWN_DOING):
            return Died("its process died")
        return MachineTrouble(f"its process was ended from outside, by signal {-code}")

    def kill(self) -> None:
        """Afterwards nothing that it started is running."""
        self.family.signal(_KILL)
        self._connection.close()
        with contextlib.suppress(psutil.Error):
            for _ in range(500):
                if len(self.family.members()) == 1:
                    break
                time.sleep(0.01)
