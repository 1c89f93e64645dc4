"""Moonshine, the default engine: running its two networks. `search` chooses the tokens."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soxr
from tokenizers import Tokenizer

from companion.evidence import Hearing
from companion.networks import open_network
from companion.phrases.grammar import Grammar
from companion.voice.audio.samples import RATE, Samples, levelled
from companion.voice.hearing.decoders.protocol import Decoder
from companion.voice.hearing.decoders.search import (
    END_TOKEN,
    QUICK,
    START_TOKEN,
    THOROUGH,
    Beam,
    Scores,
    search,
)
from companion.voice.hearing.decoders.tokens import Tokens
from companion.voice.models.catalogue import MOONSHINE_FILES
from companion.voice.models.moonshine_decoder import quick_decoder

_TOKENS_A_SECOND = 9  # more than anyone says: a limit for when the model repeats itself


class MoonshineDecoder(Decoder):
    def __init__(self, folder: Path) -> None:
        encoder, decoder, tokenizer = (folder / name for name in MOONSHINE_FILES)
        self._decoder = open_network(quick_decoder(decoder))
        self._encoder = open_network(encoder)
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokens = Tokens(self._tokenizer)
        self._last: tuple[Samples, Samples] | None = None  # the last samples, and their encoding

    def hear(self, samples: Samples, grammar: Grammar) -> Iterator[list[Hearing]]:
        def heard(sound: Samples, beam: Beam) -> Hearing:
            most_tokens = 4 + round(len(samples) / RATE * _TOKENS_A_SECOND)
            run = _Run(self._decoder, sound)
            return search(run.step, most_tokens, self._tokens, grammar, beam)

        sound = self._encoded(samples)
        yield [heard(sound, QUICK)]
        thorough = heard(sound, THOROUGH)
        yield [thorough]
        yield [thorough, *(heard(self._encoded(each), THOROUGH) for each in _altered(samples))]

    def name_gap(self, samples: Samples, written: str, name: str, other: str) -> float:
        """Both texts are scored after the name itself: once it has seen a spelling, the model no
        longer holds its rarity against it."""
        hint = [START_TOKEN, *self._tokenizer.encode(f"{name}.", add_special_tokens=False).ids]

        def score(text: str) -> float:
            told = [*self._tokenizer.encode(text, add_special_tokens=False).ids, END_TOKEN]
            logits = _Run(self._decoder, self._encoded(samples)).logits([0], [hint + told[:-1]])
            return float(_log_chances(logits[0, len(hint) - 1 :])[range(len(told)), told].sum())

        return score(written) - score(other)

    def _encoded(self, samples: Samples) -> Samples:
        if not self._last or self._last[0] is not samples:
            (sound,) = self._encoder.run(None, {"input_values": levelled(samples)[np.newaxis]})
            self._last = samples, sound
        return self._last[1]


def _altered(samples: Samples) -> list[Samples]:
    """The same speech with more quiet around it, faster, and brighter. The model's slips differ
    from one to the next, and so average out."""
    brighter = np.append(samples[0], samples[1:] - 0.9 * samples[:-1])
    return [np.pad(samples, RATE // 2), soxr.resample(samples, RATE, 0.9 * RATE), brighter]


class _Run:
    """The decoder's attention cache for one utterance, with a row for each reading in the beam."""

    def __init__(self, decoder: Any, sound: Samples) -> None:
        self._decoder, self._sound = decoder, sound
        shapes = {each.name: each.shape for each in decoder.get_inputs()}
        self._names = [
            each.name.replace("present", "past_key_values") for each in decoder.get_outputs()[1:]
        ]
        _, heads, _, size = shapes[self._names[0]]
        self._of_tokens = dict.fromkeys(self._names, np.zeros((1, heads, 0, size), np.float32))
        self._of_sound: dict[str, Samples] = {}

    def step(self, rows: list[int], tokens: list[int]) -> Scores:
        scores = self.logits(rows, [[token] for token in tokens])[:, -1]
        if tokens == [START_TOKEN]:  # for one short word, it would often write nothing
            scores[:, END_TOKEN] = -np.inf
        return _log_chances(scores)

    def logits(self, rows: list[int], tokens: list[list[int]]) -> Scores:
        is_first = not self._of_sound
        # Replaced before the step, so that a long story's cache is held twice and not three times.
        self._of_tokens = {name: kept[rows] for name, kept in self._of_tokens.items()}
        logits, *cache = self._decoder.run(
            None,
            {
                **self._of_tokens,
                **self._of_sound,
                "input_ids": np.array(tokens),
                "encoder_hidden_states": self._sound,
                "use_cache_branch": np.array([not is_first]),
            },
        )
        named = dict(zip(self._names, cache, strict=True))
        self._of_tokens = {name: kept for name, kept in named.items() if ".decoder." in name}
        if is_first:  # only this step gives the sound's half, which then serves every row
            self._of_sound = {name: kept for name, kept in named.items() if ".encoder." in name}
        return np.asarray(logits)


def _log_chances(logits: Scores) -> Scores:
    logits -= logits.max(axis=1, keepdims=True)
    logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
    return logits
