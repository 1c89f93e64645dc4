"""People's own wordings, and what each should come to. See docs/hearing.md for their sources."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from benchmarks.voice.lines import Line, read_lines, share

# The commands that would do for each intent. text/labels.tsv says more of some lines, by checksum.
_COMMANDS = {
    "flip_coin": "coin",
    "repeat": "repeat",
    "cancel": "stop|undo|skip",
    "what_can_i_ask_you": "help",
    "goodbye": "quit",
}
_LABELLED = ("roll_dice", "change_speed", "change_volume")


@dataclass(frozen=True)
class Wordings:
    folder: Path
    held_out: bool

    def requests(self) -> list[Line]:
        labels = dict(line.split("\t") for line in read_lines("labels.tsv"))
        return [
            Line(
                f"Companion, {text}",
                _COMMANDS.get(intent) or labels[str(zlib.crc32(text.encode()))],
            )
            for intent, text in self._of(*_COMMANDS, *_LABELLED)
        ]

    def yes_and_no(self) -> list[Line]:
        return [Line(text, intent) for intent, text in self._of("yes", "no")]

    def unsure(self) -> list[Line]:
        return [Line(text) for _, text in self._of("maybe")]

    def impossible(self) -> list[Line]:
        return [Line(f"Companion, {text}") for _, text in self._of("none")]

    def talk(self) -> list[Line]:
        said = (self.folder / "table-talk.txt").read_text("utf-8").splitlines()
        return [Line(text) for text in share(said, self.held_out)]

    def steering(self) -> list[Line]:
        name = "steering.tsv" if self.held_out else "steering_tuning.tsv"
        rows = (line.split("\t") for line in read_lines(name))
        return [Line(text, command) for command, text in rows]

    def sentences(self) -> list[Line]:
        return [Line(text) for text in share(read_lines("sentences.txt"), self.held_out)]

    def _of(self, *intents: str) -> list[tuple[str, str]]:
        rows = (self.folder / "requests.tsv").read_text("utf-8").splitlines()
        pairs = [(intent, text) for intent, text in (row.split("\t") for row in rows)]
        part = set(share((text for _, text in pairs), self.held_out))
        return [(intent, text) for intent, text in pairs if intent in intents and text in part]
