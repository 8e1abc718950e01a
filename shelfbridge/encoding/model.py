"""A sentence-transformer in ONNX form: finding its files, and running it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dataset.errors import InputError
from recsys.core.arrays import Singles
from shelfbridge.defaults import DEFAULT_ENCODER

MAX_TOKENS = 256
MAX_QUANTIZED_TOKENS = 128
"""Time grows with the tokens, and a quantised network is chosen for its speed."""
NETWORK, QUANTIZED, TOKENIZER = "onnx/model.onnx", "onnx/model_quantized.onnx", "tokenizer.json"
_EXTERNAL_DATA = re.compile(rb"model\.onnx[._]data(?:_\d+)?")
"""A large model's file holds only its graph, and names the files that hold its weights."""
_MAX_GRAPH_BYTES = 2**24
WAY_OUT = "use --encoder none to run without one"


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path

    @property
    def quantized(self) -> bool:
        return self.network.name == Path(QUANTIZED).name

    @property
    def max_tokens(self) -> int:
        return MAX_QUANTIZED_TOKENS if self.quantized else MAX_TOKENS

    def fingerprint(self) -> str:
        """Changes with anything that changes a text's vector."""
        stamps = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in self]
        return repr([*stamps, self.max_tokens])


class SentenceModel:
    def __init__(self, files: ModelFiles) -> None:
        import onnxruntime  # cached embeddings need neither library, nor the time to import them
        from tokenizers import Padding, Tokenizer, Truncation, set_max_threads

        # Each core gets a batch of its own, so neither library may start threads.
        set_max_threads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            files.network, options, ["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer)).compile()
        self._options: dict[str, Any] = {
            "padding": Padding(),
            "truncation": Truncation(files.max_tokens),
        }
        self._quantized = files.quantized

    def embed(self, texts: Sequence[str]) -> Singles:
        """The mean of each text's token vectors, at unit length."""
        # A quantised network takes its scales from the whole batch, so each text goes alone.
        batches = [[text] for text in texts] if self._quantized else [texts]
        return np.vstack([self._embed_batch(batch) for batch in batches])

    def _embed_batch(self, texts: Sequence[str]) -> Singles:
        encodings = self._tokenizer.encode_batch(texts, **self._options)
        ids = np.array([encoding.ids for encoding in encodings], np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {slot.name: inputs[slot.name] for slot in self._session.get_inputs()}
        tokens = self._session.run(None, wanted)[0]
        sums = np.einsum("tpd,tp->td", tokens, mask.astype(np.float32))
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def model_files(name: str) -> ModelFiles:
    """A model is downloaded once, and then used offline."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        # Only the default's quantised network is known to exist and to keep its accuracy.
        network = _from_hub(name, QUANTIZED) if name == DEFAULT_ENCODER else _with_weights(name)
        return ModelFiles(network, _from_hub(name, TOKENIZER))
    places = [folder / file for path in (NETWORK, QUANTIZED) for file in (path, Path(path).name)]
    networks = [path for path in places if path.is_file()]
    if not networks or not (folder / TOKENIZER).is_file():
        raise InputError(f"the encoder {name} needs model.onnx and {TOKENIZER}; {WAY_OUT}")
    return ModelFiles(networks[0], folder / TOKENIZER)


def _with_weights(name: str) -> Path:
    network = _from_hub(name, NETWORK)
    if network.stat().st_size < _MAX_GRAPH_BYTES:
        for file in sorted(set(_EXTERNAL_DATA.findall(network.read_bytes()))):
            _from_hub(name, f"onnx/{file.decode()}")
    return network


def _from_hub(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, file)
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))
    except Exception as error:  # the hub's errors share no base class
        raise InputError(
            f"the encoder {name} is not a folder, and its {file} cannot be downloaded "
            f"({type(error).__name__}); {WAY_OUT}"
        ) from error
