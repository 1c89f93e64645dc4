"""Failures that reach the player as a sentence naming the cause and the remedy."""

import errno

_REMEDIES = {
    **dict.fromkeys((errno.ENOSPC, errno.EFBIG), "The disk may be full: free some space."),
    **dict.fromkeys((errno.EACCES, errno.EROFS), "Check that it is not read-only."),
}


class CompanionError(Exception):
    exit_status = 1


class BadInput(CompanionError):
    """The input was refused, and nothing has changed."""

    exit_status = 2


def in_words(error: OSError) -> str:
    remedy = _REMEDIES.get(error.errno or 0, "")
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}. {remedy}".strip()
