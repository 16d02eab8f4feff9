import pytest

from cruxcore.history.models import Event

ASKED = {"claim": "Bees can count.", "text": "We found that bees cannot count."}


def test_a_stance_is_given_and_nothing_is_stored(api, models):
    before = Event.objects.count()
    response = api.post("/api/v1/stance/", ASKED)
    expected = {"stance": "rebuts", "confidence": pytest.approx(0.85, abs=0.15), "confident": True}
    assert (response.status_code, response.json()) == (200, expected)
    assert Event.objects.count() == before


def test_without_the_models_it_says_how_to_get_them(api):
    response = api.post("/api/v1/stance/", ASKED)
    assert response.status_code == 409
    assert "cruxmap models" in response.json()["detail"]


@pytest.mark.parametrize(
    "change", [{"claim": " "}, {"claim": "a" * 1001}, {"text": "a" * 20_001}, {"text": 5}]
)
def test_a_bad_field_is_named(api, change):
    response = api.post("/api/v1/stance/", ASKED | change)
    assert (response.status_code, list(response.json())) == (400, list(change))
