"""Running a sentence-transformer that was exported to ONNX."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Padding, Tokenizer, Truncation, set_max_threads

from recsys.core.arrays import Singles

MAX_TOKENS = 256


class SentenceModel:
    def __init__(self, network: Path, tokenizer: Path) -> None:
        # Each core gets a batch of its own, so neither library may start threads.
        set_max_threads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()

    def embed(self, texts: Sequence[str]) -> Singles:
        """The mean of each text's token vectors, at unit length."""
        encodings = self._tokenizer.encode_batch(
            texts, padding=Padding(), truncation=Truncation(MAX_TOKENS)
        )
        ids = np.array([encoding.ids for encoding in encodings], np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {slot.name: inputs[slot.name] for slot in self._session.get_inputs()}
        tokens = self._session.run(None, wanted)[0]
        sums = np.einsum("tpd,tp->td", tokens, mask.astype(np.float32))
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)
