"""Fetching a model from Hugging Face, which only `cruxmap models` does."""

import os

from cruxcore.errors import Unavailable
from cruxcore.inference.availability import Model, cache


def download(model: Model, *, again: bool) -> None:
    """Only the files that are needed, to the usual cache. Those already there are kept."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    for name in model.files:
        try:
            hf_hub_download(
                model.name,
                name,
                revision=model.revision,
                cache_dir=cache(),
                endpoint=os.environ.get("HF_ENDPOINT"),
                force_download=again,
            )
        # Its errors come from several libraries, and share no narrower class.
        except Exception as error:
            raise Unavailable(
                f"{name} of {model.name} could not be downloaded: {_cause(error)}. "
                "Run this again to carry on, or set CRUXMAP_MODELS to a folder that has the models."
            ) from error


def _cause(error: BaseException) -> str:
    """The first failure, as the library wraps it in advice for programmers."""
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"Hugging Face answered {status}"
    if error.__cause__:
        return _cause(error.__cause__)
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
