"""The models are off in every test but one that takes `models`, which runs the real ones."""

import pytest

from cruxcore.inference import availability
from tests.support import skips


@pytest.fixture
def models(monkeypatch):
    monkeypatch.delenv("CRUXMAP_MODELS")
    if not availability.has_entailment():
        skips.missing(availability.advice().rstrip("."))
