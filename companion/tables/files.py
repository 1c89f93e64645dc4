"""Table files on disk: their size, their encoding, and the reader for each."""

import codecs
import gc
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from companion.errors import BadInput
from companion.tables.exports import read_json
from companion.tables.markdown import scan_markdown
from companion.tables.model import Table
from companion.tables.names import named_apart
from companion.tables.pasted import read_text
from companion.tables.pbtw import read_psv
from companion.tables.sheet import read_sheet
from companion.text import listed, printable

MAX_BYTES = 20_000_000
READERS: dict[str, Callable[[str, str], list[Table]]] = {
    ".md": scan_markdown,
    ".markdown": scan_markdown,
    ".csv": read_sheet,
    ".tsv": read_sheet,
    ".txt": read_text,
    ".psv": read_psv,
    ".json": read_json,
}

# UTF-32 comes first, because its mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# Western text read as Windows-1252 has neither long runs of accents nor stray signs within words.
_NOT_WESTERN = re.compile("[À-ÿ]{4}|[a-z][ƒˆ‰ŠŒŽ³¹¿¥£][a-z]|[ÂÃ][\x80-\xbf]|â€")


def read_file(path: Path) -> list[Table]:
    """The file's tables, faulty ones included. BadInput if the file cannot be read at all."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Name a file in it, or copy it whole into tables/.")
    if not path.is_file():
        raise BadInput(f"There is no file at {path}. Check the name.")
    reader = READERS.get(path.suffix.lower())
    if not reader:
        raise BadInput(f"{path} is not a table file. Use {listed(READERS, 'or')}.")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise BadInput(f"{path} is larger than {MAX_BYTES // 1_000_000} MB. Split it up.")
    text = _decode(data)
    if text is None or "\0" in text:
        raise BadInput(f"The encoding of {path} is unclear. Save it as UTF-8 text.")
    stem = printable(path.stem)
    # Collecting again and again while rows pile up makes long files slower than their length.
    gc.disable()
    try:
        # pieces.py marks dice and links with \x02, so no file may bring its own.
        tables = reader(re.sub(r"\r\r?\n|\r", "\n", text).replace("\x02", "\ufffd"), stem)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
    finally:
        gc.enable()
    return [replace(table, path=path) for table in named_apart(tables, stem)]


def _decode(data: bytes) -> str | None:
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if not encoding and (b"\n\0" in data or b"\0\n" in data or b"\0 " in data):
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            return None
    text = data.decode("cp1252", errors="replace")
    return None if "\ufffd" in text or _NOT_WESTERN.search(text) else text
