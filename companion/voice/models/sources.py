"""The files that `setup` downloads, each pinned by its size and SHA-256."""

import os
from typing import NamedTuple


class Pinned(NamedTuple):
    path: str  # on the hub
    size: int
    sha256: str
    makers_url: str | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def urls(self) -> list[str]:
        """Where to try, in order. Whoever names a mirror gets no other host."""
        if mirror := os.environ.get("HF_ENDPOINT"):
            return [f"{mirror.rstrip('/')}/{self.path}"]
        hub = f"https://huggingface.co/{self.path}"
        return [hub, self.makers_url] if self.makers_url else [hub]


def pins(folder: str, table: str) -> list[Pinned]:
    """Read a table that gives each file's path in the folder, its size and its SHA-256."""
    cells = table.split()
    rows = zip(cells[::3], cells[1::3], cells[2::3], strict=True)
    return [Pinned(f"{folder}/{path}", int(size), sha256) for path, size, sha256 in rows]


PIPER_VOICES = "rhasspy/piper-voices/resolve/787e2bde51f316fdd6727dbe37b765f37c766413/en"
DOWNLOADS = {
    "moonshine": pins(
        "onnx-community/moonshine-base-ONNX/resolve/b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad",
        """tokenizer.json 3_761_754 7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f
        onnx/encoder_model_quantized.onnx 20_513_063
            1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751
        onnx/decoder_model_merged_quantized.onnx 42_498_870
            cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3""",
    ),
    "vosk": [
        Pinned(
            "rhasspy/vosk-models/resolve/main/en/vosk-model-small-en-us-0.15.zip",
            41_205_931,
            "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
            "https://alphacephei.com/vosk/models/vosk-model-small-en-us-0.15.zip",
        )
    ],
    "whisper": pins(
        "openai/whisper-small/resolve/973afd24965f72e36ca33b3055d56a652f456b4d",
        """config.json 1_967 e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4
        generation_config.json 3_868
            71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53
        tokenizer.json 2_480_466 27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566
        model.safetensors 966_995_080
            1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b""",
    ),
    "piper": pins(
        f"{PIPER_VOICES}/en_US/ljspeech/medium",
        """en_US-ljspeech-medium.onnx.json 4_972
            141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860
        en_US-ljspeech-medium.onnx 63_531_379
            6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22""",
    ),
    "meanings": pins(
        "Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9",
        """tokenizer.json 711_661 da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0
        onnx/model_quantized.onnx 22_972_370
            afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1""",
    ),
}
