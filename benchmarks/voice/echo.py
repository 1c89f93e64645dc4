"""Our echo canceller against WebRTC's, in simulated rooms. Prints a Markdown table.

    scripts/benchmark voice.echo

In each room, each of three synthetic voices reads a passage twice: once alone, and once while other
synthetic voices say "Companion, stop" and "X card" over it, at full and at a third of its volume.
Every take starts with a canceller that knows nothing of the room.
"""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle, pairwise, product

import numpy as np
import pywebrtc_audio
import soxr

from benchmarks.voice.sounds import HELD_OUT_VOICES, Voice, install, install_voices, speech
from companion.home import find_home
from companion.phrases.grammar import START, Grammar
from companion.voice.audio.echo import EchoCanceller
from companion.voice.audio.samples import CHUNK, RATE, Samples
from companion.voice.hearing.decoders import load_decoder
from companion.voice.hearing.decoders.protocol import Decoder
from companion.voice.hearing.segmenter import Utterance, utterances

_PASSAGE = (
    "The bridge is down, and the river is rising.",
    "Your lantern shows three doors, each marked with a different name.",
    "Somebody has been here before you, and left in a hurry.",
    "Tell the others what you find behind the first, and why it troubles you.",
    "When everyone has spoken, the night ends and the march goes on.",
    "Morning brings rain, cold bread and a letter from home.",
)
# What a player says, and the letters that count as having heard it. Piper garbles a lone "X".
_COMMANDS = {"Companion, stop.": "companionstop", "Ex card.": "xcar"}
_COMPANIONS = Voice("en_GB-cori-high"), Voice("en_US-john-medium"), Voice("en-us")
_TAKE = 18 * RATE // CHUNK * CHUNK
_COMMAND_STARTS = 3, 7, 11, 15  # seconds
_PLAYER_VOLUMES = 1, 1 / 3
_CHANGE = 6 * RATE  # when the device skips or the volume is turned up
_HISS = 3e-4  # of the microphone: -70 dB


def _ringing(sound: Samples) -> Samples:
    tail = np.random.default_rng(1).normal(size=5000) * np.exp(-np.arange(5000) / 700)
    return np.convolve(sound, [1, *(0.7 * tail / np.linalg.norm(tail))])


@dataclass(frozen=True)
class Room:
    name: str
    volume: float = 0.5
    delay_ms: int = 150
    colour: Callable[[Samples], Samples] = lambda sound: sound

    def echo(self, played: Samples) -> Samples:
        late = np.pad(self.colour(played), (self.delay_ms * RATE // 1000, 0))
        return self.volume * late[: len(played)]


ROOMS = (
    Room("Headphones", volume=0),
    Room("30% echo, 100 ms", 0.3, 100),
    Room("50% echo, 300 ms", 0.5, 300),
    Room("Ringing", colour=_ringing),
    Room("Two clocks", colour=lambda s: soxr.resample(_ringing(s), RATE, RATE * 1.00006)),
    Room("A skip", colour=lambda s: np.insert(_ringing(s), _CHANGE, np.zeros(1500))),
    Room("Turned up", colour=lambda s: s * np.where(np.arange(len(s)) < _CHANGE, 0.3, 1)),
    Room("Distorting speaker", colour=lambda s: _ringing(np.tanh(4 * s) / 3)),
)


def ours(heard: Samples, played: Samples, room: Room) -> Samples:
    canceller = EchoCanceller()
    pairs = zip(heard.reshape(-1, CHUNK), played.reshape(-1, CHUNK), strict=True)
    return np.concatenate([chunk for pair in pairs for chunk in canceller.clean(*pair)])


def webrtc(heard: Samples, played: Samples, room: Room) -> Samples:
    """AEC3 alone, told the true delay. It cuts the sound into its own frames of 10 ms."""
    return pywebrtc_audio.EchoCanceller(RATE, stream_delay_ms=room.delay_ms).process(heard, played)


def untouched(heard: Samples, played: Samples, room: Room) -> Samples:
    return heard


Cancel = Callable[[Samples, Samples, Room], Samples]
CANCELLERS = {"ours": ours, "WebRTC": webrtc}


@cache
def _decoder() -> Decoder:
    return load_decoder("moonshine", find_home().models / "moonshine")


def transcribe(samples: Samples) -> str:
    return next(_decoder().hear(samples, Grammar({START: ()})))[0][0].text


def _played(voice: Voice) -> Samples:
    sentences = [speech(line, voice, find_home().models) for line in _PASSAGE]
    return np.concatenate([np.pad(sentence, (RATE // 4, 0)) for sentence in sentences])[:_TAKE]


def _microphone(sound: Samples) -> Samples:
    hiss = np.random.default_rng(0).normal(0, _HISS, len(sound))
    return (sound + hiss).clip(-1, 1).astype(np.float32)


def _commands_heard(cancel: Cancel, room: Room, companion: Voice) -> Iterator[str]:
    played = _played(companion)
    others = [voice for voice in HELD_OUT_VOICES if voice.name != companion.name]
    players = cycle(others)
    for volume in _PLAYER_VOLUMES:
        talk, said = np.zeros_like(played), []
        for start, text, player in zip(_COMMAND_STARTS, cycle(_COMMANDS), players):
            words = volume * speech(text, player, find_home().models)
            talk[start * RATE :][: len(words)] = words[: _TAKE - start * RATE]
            said.append((start, start + len(words) / RATE, _COMMANDS[text]))
        found = _utterances(cancel(_microphone(room.echo(played) + talk), played, room))
        for start, end, letters in said:
            texts = (transcribe(u.samples) for u in found if u.began < end and u.ended > start)
            if any(letters in "".join(_words(text)) for text in texts):
                yield letters


def _utterances(sound: Samples) -> list[Utterance]:
    return list(utterances(sound.reshape(-1, CHUNK)))


def _words(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower())


def _is_from_passage(text: str) -> bool:
    """Two words in a row, since a recogniser makes single words of any noise."""
    return not set(pairwise(_words(text))).isdisjoint(pairwise(_words(" ".join(_PASSAGE))))


def measure(cancel: Cancel, room: Room) -> list[str]:
    """The cells of one row."""
    heard = [hit for voice in _COMPANIONS for hit in _commands_heard(cancel, room, voice)]
    tries = len(_COMPANIONS) * len(_PLAYER_VOLUMES) * len(_COMMAND_STARTS) // len(_COMMANDS)
    leaks, removed, seconds = [], [], 0.0
    for played in map(_played, _COMPANIONS):
        echo, began = _microphone(room.echo(played)), time.process_time()
        left = cancel(echo, played, room)
        seconds += time.process_time() - began
        leaks += [transcribe(utterance.samples) for utterance in _utterances(left)]
        # A gate's perfect silence counts as no quieter than the microphone's hiss.
        removed.append(10 * np.log10(echo.var() / max(left.var(), _HISS**2)))
    return [
        *(f"{heard.count(letters)} of {tries}" for letters in _COMMANDS.values()),
        str(len(leaks)),
        str(sum(map(_is_from_passage, leaks))),
        f"{np.median(removed):.0f} dB" if room.volume else "–",
        f"{seconds / (len(_COMPANIONS) * _TAKE / RATE):.1%}",
    ]


def main() -> None:
    install(find_home().models, "moonshine")
    install_voices(find_home().models)
    print(
        "| Room | Canceller | Stop heard | X card heard | Echoes taken for speech "
        f"| With the passage's words | Echo removed | Share of a core |\n|{'---|' * 8}"
    )
    best_case = ROOMS[0], ("none", untouched)  # shows what the recogniser misses by itself
    for room, (name, cancel) in (best_case, *product(ROOMS, CANCELLERS.items())):
        print(f"| {' | '.join([room.name, name, *measure(cancel, room)])} |", flush=True)


if __name__ == "__main__":
    main()
