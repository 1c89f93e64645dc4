"""Failures that reach the player as a sentence naming the cause and the remedy."""

import errno
import sys

_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
_SQLITE_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR")
REINSTALL = "Install Companion again; in a checkout, delete .venv and run scripts/play."
_REMEDIES = {
    **dict.fromkeys(_NO_ROOM, "The disk may be full: free some space."),
    **dict.fromkeys((errno.EACCES, errno.EROFS), "Check that it is not read-only."),
}


class CompanionError(Exception):
    exit_status = 1


class BadInput(CompanionError):
    """The input was refused, and nothing has changed."""

    exit_status = 2


class Unloadable(CompanionError):
    """A library is installed, but does not load. No model is to blame."""


def unloadable(error: Exception) -> Unloadable:
    is_a_dll = sys.platform == "win32" or "DLL" in str(error)
    runtime = "Install Microsoft's Visual C++ Redistributable (x64), which has MSVCP140.dll."
    return Unloadable(f"A library does not load ({error}). {runtime if is_a_dll else REINSTALL}")


def is_disk_full(error: BaseException | None) -> bool:
    """Of a file, or of a database."""
    sqlite_says = getattr(error, "sqlite_errorname", "")
    return getattr(error, "errno", 0) in _NO_ROOM or sqlite_says.startswith(_SQLITE_NO_ROOM)


def in_words(error: OSError) -> str:
    remedy = _REMEDIES.get(error.errno or 0, "")
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}. {remedy}".strip()


def how_to_install(packages: str) -> str:
    from importlib.util import find_spec

    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    pip = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return f"Install it with: {pip} {packages}"
