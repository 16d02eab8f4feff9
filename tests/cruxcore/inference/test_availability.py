import subprocess
import sys

import pytest

from cruxcore.errors import Conflict
from cruxcore.inference import availability, embedding, stance
from cruxcore.inference.availability import EMBEDDER, ENTAILMENT


def _fill(model):
    for path in model.lacks():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("not a model")


@pytest.mark.parametrize("use", [lambda: embedding.embed([]), lambda: stance.judge("A.", "")])
def test_models_that_are_off_say_so(use):
    assert not availability.has_embedder()
    with pytest.raises(Conflict, match="Unset CRUXMAP_MODELS"):
        use()


def test_without_the_extra_the_advice_is_to_install_it(monkeypatch):
    monkeypatch.delenv("CRUXMAP_MODELS")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert not availability.has_entailment()
    assert "make models" in availability.advice()


def test_a_folder_is_checked_file_by_file(models, monkeypatch, tmp_path):
    monkeypatch.setenv("CRUXMAP_MODELS", str(tmp_path))
    assert str(tmp_path / "all-MiniLM-L6-v2/tokenizer.json") in availability.advice()
    _fill(EMBEDDER)
    assert (availability.has_embedder(), availability.has_entailment()) == (True, False)
    _fill(ENTAILMENT)
    assert (availability.has_entailment(), availability.advice()) == (True, "")
    with pytest.raises(Conflict, match="all-MiniLM-L6-v2 cannot be loaded"):
        embedding.embed(["Bees dance."])


def test_a_model_is_read_from_a_folder(models, monkeypatch, tmp_path):
    expected = embedding.embed(["Bees dance."])
    (tmp_path / "all-MiniLM-L6-v2").symlink_to(EMBEDDER.folder())
    monkeypatch.setenv("CRUXMAP_MODELS", str(tmp_path))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    assert (embedding.embed(["Bees dance."]) == expected).all()


@pytest.mark.parametrize(
    ("name", "below"),
    [("XDG_CACHE_HOME", "huggingface/hub"), ("HF_HOME", "hub"), ("HF_HUB_CACHE", "")],
)
def test_the_cache_follows_its_variables(monkeypatch, tmp_path, name, below):
    for other in ("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"):
        monkeypatch.delenv(other, raising=False)
    monkeypatch.setenv(name, str(tmp_path))
    assert availability.cache() == tmp_path / below


def test_asking_loads_no_heavy_library(monkeypatch):
    monkeypatch.delenv("CRUXMAP_MODELS")
    script = (
        "import sys; from cruxcore.inference import availability, downloading, stance;"
        "availability.advice(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"} & set(loaded)
