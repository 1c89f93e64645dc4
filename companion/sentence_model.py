"""The sentence model, which gives lines of like meaning vectors that are near each other."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.files import replacing
from companion.networks import open_network

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MOST_TOKENS = 128  # what it was trained on; above 512 it fails
_LINES_REMEMBERED = 64  # each is understood several times


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        # Prepacking would add 10 MB.
        self._session = open_network(folder / "model_quantized.onnx", disable_prepacking="1")

    def vector(self, line: str) -> "NDArray[np.float32]":
        """Of unit length, so the dot product of two is their likeness."""
        import numpy as np

        ids = np.array([self._tokenizer.encode(line).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        mean = self._session.run(None, given)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)


class _Examples:
    """The examples' vectors take two seconds to work out, so they are kept beside the model."""

    def __init__(self, model: SentenceModel, file: Path) -> None:
        import numpy as np

        self._model, self._file = model, file
        self._vectors: dict[str, Any] = {}
        with suppress(OSError, ValueError, EOFError), file.open("rb") as kept:
            self._vectors = dict(zip(np.load(kept).tolist(), np.load(kept), strict=True))

    def matrix(self, examples: tuple[str, ...]) -> Any:
        import numpy as np

        if new := set(examples).difference(self._vectors):
            self._vectors |= {each: self._model.vector(each) for each in new}
            with suppress(OSError), replacing(self._file) as kept:
                np.save(kept, list(self._vectors))
                np.save(kept, list(self._vectors.values()))
        return np.stack([self._vectors[each] for each in examples])


class Likenesses:
    """How like each example a line is. The model is loaded when first needed, from any thread.

    With no model, or a damaged one, nothing is like anything.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._is_loaded = False

    def __call__(self, line: str, examples: tuple[str, ...]) -> Sequence[float]:
        with self._lock:
            if self._folder:
                folder, self._folder = self._folder, None
                # The libraries raise nothing narrower. `doctor` names the damage.
                with suppress(Exception):
                    self._load(folder)
            if not self._is_loaded:
                return ()
            return list((self._matrix(examples) @ self._vector(line)).tolist())

    def _load(self, folder: Path) -> None:
        model = SentenceModel(folder)
        self._vector = lru_cache(_LINES_REMEMBERED)(model.vector)
        self._matrix = lru_cache(8)(_Examples(model, folder / ".examples").matrix)
        self._is_loaded = True
