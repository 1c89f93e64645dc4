"""A campaign's own copy of a game file or a ruleset, as JSON."""

from typing import Any, NamedTuple, TypeVar

import msgspec

Kept = TypeVar("Kept")
RULESET = "ruleset "  # how the version of a ruleset's copy starts


class GameFile(NamedTuple):
    version: str
    edition: str  # JSON
    path: str | None  # where to look for a newer one; None for a game that is found by its name


def encoded(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=lambda span: (span.start, span.stop)).decode()


def decoded_as(kind: type[Kept], stored: str) -> Kept:
    def as_range(span: type, ends: Any) -> Any:
        return span(*ends)

    return msgspec.json.decode(stored, type=kind, dec_hook=as_range)
