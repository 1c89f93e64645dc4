"""Random tables: one model, one reader for each format, and a library that finds and draws."""

from companion.tables.library import Library, open_library
from companion.tables.markdown import read_markdown
from companion.tables.model import Draw, Row, Table
from companion.tables.names import Ambiguous

__all__ = ["Ambiguous", "Draw", "Library", "Row", "Table", "open_library", "read_markdown"]
