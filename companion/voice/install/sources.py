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


VOSK = Pinned(
    "rhasspy/vosk-models/resolve/main/en/vosk-model-small-en-us-0.15.zip",
    41_205_931,
    "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
    "https://alphacephei.com/vosk/models/vosk-model-small-en-us-0.15.zip",
)

_WHISPER = "openai/whisper-base/resolve/main"
WHISPER = (
    Pinned(
        f"{_WHISPER}/config.json",
        1_983,
        "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
    ),
    Pinned(
        f"{_WHISPER}/generation_config.json",
        3_807,
        "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
    ),
    Pinned(
        f"{_WHISPER}/tokenizer.json",
        2_480_466,
        "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    ),
    Pinned(
        f"{_WHISPER}/model.safetensors",
        290_403_936,
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    ),
)

_PIPER = "rhasspy/piper-voices/resolve/main/en"
# Setup installs the default. The others are the synthetic players of tests and benchmarks.
VOICES = {
    "en_US-ljspeech-medium": (
        Pinned(
            f"{_PIPER}/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json",
            4_972,
            "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
        ),
        Pinned(
            f"{_PIPER}/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
            63_531_379,
            "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        ),
    ),
    "en_US-john-medium": (
        Pinned(
            f"{_PIPER}/en_US/john/medium/en_US-john-medium.onnx.json",
            4_965,
            "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
        ),
        Pinned(
            f"{_PIPER}/en_US/john/medium/en_US-john-medium.onnx",
            63_531_379,
            "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
        ),
    ),
    "en_GB-cori-high": (
        Pinned(
            f"{_PIPER}/en_GB/cori/high/en_GB-cori-high.onnx.json",
            4_963,
            "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec",
        ),
        Pinned(
            f"{_PIPER}/en_GB/cori/high/en_GB-cori-high.onnx",
            114_219_352,
            "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903",
        ),
    ),
}
