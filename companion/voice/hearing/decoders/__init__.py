"""The speech engines, each behind the `Decoder` protocol. A library is imported only when used."""

from pathlib import Path

from companion.voice.hearing.decoders.protocol import Decoder


def load_decoder(engine: str, folder: Path) -> Decoder:
    if engine == "moonshine":
        from companion.voice.hearing.decoders.moonshine import MoonshineDecoder

        return MoonshineDecoder(folder)
    if engine == "vosk":
        from companion.voice.hearing.decoders.vosk import VoskDecoder

        return VoskDecoder(folder)
    from companion.voice.hearing.decoders.sphinx import SphinxDecoder

    return SphinxDecoder()
