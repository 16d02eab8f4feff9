import pytest

from tests.support.argument import argue


@pytest.fixture
def bees(api):
    return argue(api)


@pytest.fixture
def get(api):
    """The JSON of a route that must answer 200."""

    def get(route):
        response = api.get(f"/api/v1/{route}")
        assert response.status_code == 200, response.content
        return response.json()

    return get
