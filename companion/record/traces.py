"""Whether a file that we cannot clean still holds words that were taken back."""

import io
import mimetypes
import re
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from companion.record.store import Erasure
from companion.text import decoded, folded

_LARGEST_FILE = 100_000_000  # bytes
_WORDS_IN_A_ROW = 8  # of an entry, that make a file a copy of it


def holding(paths: Iterable[Path], erasure: Erasure) -> list[Path]:
    """Those that hold the words, in any layout or case, or that cannot be read to find out."""
    runs = {run for text in (*erasure.texts, *erasure.names) for run in _runs(text)}
    return [path for path in paths if _may_hold(path, runs)] if runs else []


def _may_hold(path: Path, runs: Iterable[str]) -> bool:
    try:
        content = decoded(_unzipped(path.read_bytes())) if may_be_text(path) else ""
        words = f" {' '.join(_words(f'{path.stem} {content}'))} "
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        return True
    # One word must stand alone. Several may touch their neighbours, as in a copy of the database.
    return any((run if " " in run else f" {run} ") in words for run in runs)


def _runs(text: str) -> list[str]:
    """The text in consecutive runs of words. The last reaches back to be as long as the others."""
    words = _words(text)
    starts = (
        min(start, len(words) - _WORDS_IN_A_ROW) for start in range(0, len(words), _WORDS_IN_A_ROW)
    )
    return [" ".join(words[max(start, 0) :][:_WORDS_IN_A_ROW]) for start in starts]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text))


def may_be_text(path: Path) -> bool:
    return path.is_file() and _may_be_text(path.name, path.stat().st_size)


def _unzipped(content: bytes) -> bytes:
    """An EPUB, a word processor's document and a backup are all zip files."""
    if not zipfile.is_zipfile(file := io.BytesIO(content)):
        return content
    with zipfile.ZipFile(file) as archive:
        texts = (each for each in archive.infolist() if _may_be_text(each.filename, each.file_size))
        return b"\n".join(map(archive.read, texts))


def _may_be_text(name: str, size: int) -> bool:
    kind = mimetypes.guess_type(name)[0] or ""
    return size <= _LARGEST_FILE and not kind.startswith(("audio", "image", "video"))
