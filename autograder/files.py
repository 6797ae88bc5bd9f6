"""Write and fingerprint files so that being killed halfway loses nothing."""

import hashlib
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Afterwards the file is whole, either old or new. Call it under the course's lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
    except OSError as error:  # such as a full disk
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error
    if os.name == "nt" and path.exists():
        path.chmod(0o666)  # nbgrader leaves its output read-only, which Windows won't replace
    partial.replace(path)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def digest_files(files: Mapping[str, Path]) -> str:
    """A fingerprint of these names and the contents of their files."""
    hashes = []
    for name, path in sorted(files.items()):
        with path.open("rb") as file:
            hashes.append((name, hashlib.file_digest(file, "sha256").hexdigest()))
    return digest(hashes)


def files_in(folder: Path) -> dict[str, Path]:
    """A trusted folder's files by relative name, without editors' and Python's leftovers."""
    leftovers = {".ipynb_checkpoints", "__pycache__", ".DS_Store"}
    found = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    kept = (name for name in found if not leftovers & {*name.parts})
    return {name.as_posix(): found[name] for name in kept if not name.match(".*.partial")}


@cache
def code_digest(package: str) -> str:
    """A fingerprint of one of our own packages, so that an upgrade outdates what it made."""
    folder = Path(__file__).parents[1] / package
    return digest_files(
        {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.py")}
    )
