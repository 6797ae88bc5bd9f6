"""Pass open files between a submission's processes, where an older Linux allows it no socket.

A DataLoader's workers hand back their tensors this way.
"""

import os
import tempfile
from pathlib import Path

_held: dict[str, int] = {}


class DupFd:
    """Stands for `multiprocessing.resource_sharer.DupFd`.

    The sender keeps the file open until the receiver, who opens it through /proc, deletes a ticket.
    """

    def __init__(self, descriptor: int) -> None:
        for ticket in [each for each in _held if not Path(each).exists()]:
            os.close(_held.pop(ticket))
        opened, self._ticket = tempfile.mkstemp()
        os.close(opened)
        _held[self._ticket] = os.dup(descriptor)
        self._path = Path(f"/proc/{os.getpid()}/fd/{_held[self._ticket]}")
        rights = self._path.lstat().st_mode & 0o600  # the link's show how the file was opened
        self._mode = {0o400: os.O_RDONLY, 0o200: os.O_WRONLY}.get(rights, os.O_RDWR)

    def detach(self) -> int:
        descriptor = os.open(self._path, self._mode)
        Path(self._ticket).unlink()
        return descriptor
