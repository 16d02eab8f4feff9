import pytest

from cruxcore.inference.embedding import embed


def test_a_paraphrase_is_nearer_than_shared_words(models):
    asked, paraphrase, other = embed(
        ["Doctors treat the sick.", "Physicians care for patients.", "Treat the wood with oil."]
    )
    assert asked @ paraphrase > asked @ other + 0.2


def test_any_text_has_a_unit_vector_whatever_is_beside_it(models):
    rows = embed(["Bees dance.", "", "\0\ud800", "蜜蜂", "long " * 2000])
    assert (rows * rows).sum(1) == pytest.approx([1] * 5, abs=1e-5)
    assert (rows[0] == embed(["Bees dance."])[0]).all()
    assert (embed([]).shape, rows.dtype) == ((0, 384), "float32")
