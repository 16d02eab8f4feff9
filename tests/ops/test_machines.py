"""Workers that share no folder: only the database, Redis and a storage backend."""

import json
from pathlib import Path

import psycopg

from tests.support.installation import eventually
from tests.support.pdfs import make_pdf


def test_each_queue_can_have_a_machine_of_its_own(server_installation, catalogue, tmp_path):
    pdf = make_pdf(["Barn owls strike in total darkness."])
    catalogue.add_preprint("2101.00001", "Hunting by ear", ["Mia Roy"], pdf=pdf)
    library = server_installation
    library.environment |= {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "CRUXMAP_STORAGE": "tests.support.remote_storage.RemoteStorage",
        "CRUXMAP_STORAGE_OPTIONS": json.dumps({"bucket": str(tmp_path / "bucket")}),
    }

    def on(machine):
        library.environment["CRUXMAP_HOME"] = str(tmp_path / machine)
        return library

    on("fetcher").start("worker", "--queues", "fetch", "--concurrency", "1")
    on("desk").run("token")
    adding = on("desk").start("add", "2101.00001")
    with psycopg.connect(library.environment["CRUXMAP_DATABASE_URL"], autocommit=True) as database:
        unfinished = "SELECT kind, state FROM jobs_job WHERE state <> 'done' AND kind LIKE '%-pdf'"
        eventually(lambda: database.execute(unfinished).fetchall() == [("read-pdf", "waiting")])
    on("reader").start("worker", "--queues", "read", "--concurrency", "1")
    assert adding.wait(240) == 0

    assert "roy2021hunting" in on("desk").run("export", "--has-full-text", "true").stdout
    on("desk").run("verify")
    assert [path.read_bytes() for path in tmp_path.glob("bucket/*/*")] == [pdf]
    assert not list(tmp_path.glob("*/files"))


def test_a_worker_keeps_its_connection_from_job_to_job(server_installation):
    library = server_installation
    library.run("token")
    library.environment["PGAPPNAME"] = "the worker"
    library.start("worker", "--concurrency", "1", "--no-beat")
    del library.environment["PGAPPNAME"]
    connections = []
    for animal in ("Owls", "Eels"):
        library.run("add", library.write(f"{animal}.txt", f"{animal} hunt by night."))
        connections += library.sql(
            "SELECT pid FROM pg_stat_activity WHERE application_name = 'the worker'"
            " AND datname = current_database() ORDER BY backend_start LIMIT 1"
        )
    first, second = connections
    assert first == second
