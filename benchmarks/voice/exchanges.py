"""Telling a table's talk from its story: exchanges in several voices, and real people's timbres."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.voice.lines import read_lines, share
from benchmarks.voice.moments import moment
from benchmarks.voice.sounds import (
    HELD_OUT_VOICES,
    TUNING_VOICES,
    Voice,
    in_room,
    install,
    install_voices,
    read_sound,
    speech,
)
from companion.cli.listening import understood
from companion.evidence import Dictated
from companion.home import find_home
from companion.settings import Settings
from companion.understanding.meanings import Held
from companion.understanding.table_talk import IS_TALK, MAY_BE_TALK, is_another_voice, odds_of_talk
from companion.voice.audio.samples import RATE, Samples, chunked
from companion.voice.hearing.recogniser import Recogniser
from companion.voice.hearing.segmenter import utterances
from companion.voice.hearing.timbre import timbre_of

_BY_THE_TELLER = {"story": 0.9, "talk": 0.25}
_RIGHT = {"story": "kept", "talk": "left out"}
_DISTINCT_VOICES = 4  # the others are these at another pitch


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark voice.exchanges", description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder that docs/hearing.md describes")
    parser.add_argument("--tuning", action="store_true", help="use that part, and list its errors")
    options, models = parser.parse_args(), find_home().models
    install(models, "moonshine", "meanings")
    install_voices(models)
    held_out, folder = not options.tuning, options.recordings
    noise = np.array_split(read_sound(folder / "noise" / "kitchen.flac"), 2)[held_out]
    room = read_sound(folder / "rooms" / f"{'kitchen' if held_out else 'living-room'}-far.wav")
    for place, around in {"Close": (None, None), "Across a table": (noise, room)}.items():
        print(f"{place}: {_sorted_out(models, held_out, around)}")
        print(f"{place}: {_told_apart(folder, held_out, around)}")


def _voiced(held_out: bool) -> Iterator[list[tuple[str, str, Voice]]]:
    voices = (HELD_OUT_VOICES if held_out else TUNING_VOICES)[:_DISTINCT_VOICES]
    for exchange in share("\n".join(read_lines("exchanges.tsv")).split("\n\n"), held_out):
        chance = random.Random(exchange)
        teller, *friends = chance.sample(voices, len(voices))
        yield [
            (
                kind,
                text,
                teller if chance.random() < _BY_THE_TELLER[kind] else chance.choice(friends),
            )
            for kind, text in (line.split("\t") for line in exchange.splitlines())
        ]


def _sorted_out(models: Path, held_out: bool, around: tuple[Samples | None, ...]) -> str:
    recogniser, context = Recogniser(models, Settings()), moment("conferring", models)
    assert context
    fates, by_words = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for exchange in _voiced(held_out):
        held = [
            (kind, text, meaning.phrase)
            for kind, text, voice in exchange
            for _, meaning in understood(
                recogniser, chunked([in_room(speech(text, voice, models), *around)], RATE), context
            )
            if isinstance(meaning, Held)
        ]
        voiceless = [(kind, text, replace(each, timbre=None)) for kind, text, each in held]
        by_words.update(each[:2] for each in _fates(voiceless))
        for kind, fate, text in _fates(held):
            fates[kind, fate] += 1
            if not held_out and fate != _RIGHT[kind]:
                print(f"    {kind} {fate}: {text}")
    return f"{_listed(fates)}. By words alone, {_listed(by_words)}."


def _listed(fates: Counter[tuple[str, str]]) -> str:
    return ", ".join(f"{kind} {fate} {count}" for (kind, fate), count in sorted(fates.items()))


def _fates(held: list[tuple[str, str, Dictated]]) -> list[tuple[str, str, str]]:
    """Of each piece that a line was heard in."""
    odds = odds_of_talk([phrase for _, _, phrase in held], ()) if held else []
    return [
        (kind, "left out" if each >= IS_TALK else "asked" if each >= MAY_BE_TALK else "kept", text)
        for (kind, text, _), each in zip(held, odds, strict=True)
    ]


def _told_apart(folder: Path, held_out: bool, around: tuple[Samples | None, ...]) -> str:
    breaths = [
        (file, Dictated("", timbre=timbre_of(each.samples)))
        for file in sorted(folder.glob("stories/*.flac"))[held_out::2]
        for each in utterances(chunked([in_room(read_sound(file), *around)], RATE))
    ]
    pairs = Counter(
        (a == b, is_another_voice(first, second) > 0)
        for (a, first), (b, second) in combinations(breaths, 2)
    )
    split, joined = (pairs[s, s] / (pairs[s, s] + pairs[s, not s]) for s in (True, False))
    return f"of {len(breaths)} real breaths, {split:.0%} of pairs split, and {joined:.0%} joined."


if __name__ == "__main__":
    main()
