"""The sentence model, which gives lines of like meaning vectors that are near each other."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.networks import open_network

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MOST_TOKENS = 128  # what it was trained on; above 512 it fails
_LINES_REMEMBERED = 4096  # far more than there are examples, so that those stay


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


class Likenesses:
    """How like each example a line is. The model is loaded when first needed, from any thread.

    With no model, or a damaged one, nothing is like anything.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._model: SentenceModel | None = None
        self._vector = lru_cache(_LINES_REMEMBERED)(self._new_vector)
        self._matrix = lru_cache(8)(self._new_matrix)

    def __call__(self, line: str, examples: tuple[str, ...]) -> Sequence[float]:
        with self._lock:
            if self._folder:
                folder, self._folder = self._folder, None
                try:
                    self._model = SentenceModel(folder)
                except Exception:  # the libraries raise nothing narrower; `doctor` names the damage
                    return ()
            if self._model is None:
                return ()
            return list((self._matrix(examples) @ self._vector(line)).tolist())

    def _new_vector(self, line: str) -> Any:
        assert self._model
        return self._model.vector(line)

    def _new_matrix(self, examples: tuple[str, ...]) -> Any:
        import numpy as np

        return np.stack([self._vector(each) for each in examples])
