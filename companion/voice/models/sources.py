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
        "openai/whisper-base/resolve/e37978b90ca9030d5170a5c07aadb050351a65bb",
        """config.json 1_983 a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1
        generation_config.json 3_807
            444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4
        tokenizer.json 2_480_466 27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566
        model.safetensors 290_403_936
            07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b""",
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
