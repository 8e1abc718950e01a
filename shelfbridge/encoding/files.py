"""Finding a model's files, in a folder or on Hugging Face."""

from pathlib import Path

from dataset.errors import InputError

_NETWORK, _TOKENIZER = "onnx/model.onnx", "tokenizer.json"
WAY_OUT = "use --encoder none to run without one"


def model_files(name: str) -> tuple[Path, Path]:
    """The network and the tokenizer. A model is downloaded once, and then used offline."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return _from_hub(name, _NETWORK), _from_hub(name, _TOKENIZER)
    networks = [path for path in (folder / _NETWORK, folder / "model.onnx") if path.is_file()]
    if not networks or not (folder / _TOKENIZER).is_file():
        raise InputError(f"the encoder {name} needs model.onnx and {_TOKENIZER}; {WAY_OUT}")
    return networks[0], folder / _TOKENIZER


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
