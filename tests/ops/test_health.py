import pytest
from django.db import connection

from cruxcore import environment
from cruxcore.errors import Invalid
from cruxmap.cli.arguments import QUEUES


def test_a_lost_database_is_a_503(client, transactional_db):
    assert client.get("/health/").json()["status"] == "ok"
    connection.connection.close()
    reply = client.get("/health/")
    assert (reply.status_code, reply.json()["database"]) == (503, "down")
    assert client.get("/health/").status_code == 200


def test_a_storage_that_cannot_be_loaded_is_a_503(client, db, settings):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "no.such.Storage"}}
    reply = client.get("/health/")
    assert (reply.status_code, reply.json()["storage"]) == (503, "down")


def test_without_redis_the_pages_still_serve(client, db, settings):
    settings.REDIS_URL = "redis://127.0.0.1:9/0"
    reply = client.get("/health/")
    assert reply.status_code == 200
    assert [reply.json()[part] for part in ("status", "redis")] == ["degraded", "down"]


def test_the_command_line_knows_every_queue(settings):
    assert set(QUEUES) == {spec["queue"] for spec in settings.JOBS.values()}


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("URL", "lab.example", environment.public_address),
        ("URL", "https://lab.example/cruxmap", environment.public_address),
        ("LOG_LEVEL", "loud", environment.log_level),
        ("STORAGE_OPTIONS", "[1]", environment.storage),
        ("STORAGE_OPTIONS", "{secret", environment.storage),
    ],
)
def test_a_senseless_setting_is_named(monkeypatch, name, value, read):
    monkeypatch.setenv(f"CRUXMAP_{name}", value)
    with pytest.raises(Invalid, match=f"CRUXMAP_{name} must"):
        read()
