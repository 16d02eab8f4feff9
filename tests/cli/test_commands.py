import json

import psycopg
import pytest
import requests

from tests.support.installation import eventually
from tests.support.pdfs import make_pdf

ESSAY = "Owls catch mice in the dark (arXiv:2101.00001), and nobody quite knows how."


@pytest.fixture(autouse=True)
def works(catalogue):
    pdf = make_pdf(["Barn owls strike in total darkness."])
    catalogue.add_preprint("2101.00001", "Hunting by ear", ["Mia Roy"], pdf=pdf)


def test_add_reports_each_source_in_order_and_export_gives_the_bibliography(installation):
    installation.write("notes/owls.md", ESSAY)
    installation.write("notes/.hidden/draft.md", "Not this one.")
    sources = [installation.write("empty.txt", ""), "notes", "gone.txt", "arXiv:2101.00001"]
    empty, essay, gone, paper = installation.json("add", *sources, status=1)
    assert empty == {
        "source": "empty.txt",
        "citekey": None,
        "error": "empty.txt: the file is empty.",
    }
    assert "no such file" in gone["error"]
    assert (essay["source"], essay["error"]) == ("notes/owls.md", None)
    assert paper["citekey"] == "roy2021hunting"

    [citation] = installation.json("citations", essay["citekey"])
    assert (citation["state"], citation["sentence"]) == ("resolved", ESSAY)
    bibtex = installation.run("export", "--has-full-text", "true", "--kind", "research").stdout
    assert bibtex.count("@") == 1
    assert "2101.00001" in bibtex
    assert "bibtex" in installation.run("export", "--format", "x", status=1).stderr
    assert "Debates: none yet" in installation.run("export", "--debate", "x", status=1).stderr


def test_an_outage_is_a_warning_and_retry_ends_the_wait(installation, catalogue):
    catalogue.fail("arxiv", 503)
    catalogue.fail("datacite", 503)
    done = installation.run("add", "2101.00001", "--json")
    assert "pending" in done.stderr
    assert "not found" not in done.stderr
    assert json.loads(done.stdout)[0]["error"] is None
    installation.run("retry")
    assert "roy2021hunting" in installation.run("export").stdout


@pytest.mark.unmigrated
def test_serve_opens_on_the_example_and_runs_jobs_in_a_child(installation, catalogue):
    server, base, link = installation.serve()
    assert requests.get(base, timeout=60).status_code == 403
    assert "Do language models understand?" in requests.Session().get(link, timeout=60).text
    assert not catalogue.requests
    assert (installation.folder / "home/secret_key").stat().st_mode & 0o077 == 0

    call = installation.api(base)
    assert call("sources/", "POST", json={"text": ESSAY}).status_code == 202
    eventually(lambda: call("papers/roy2021hunting/").json().get("has_full_text"))

    busy = installation.run("serve", "--port", base.rpartition(":")[2], status=1)
    assert "--port" in busy.stderr
    installation.run("example", "remove")
    server.terminate()
    assert server.wait(60) == 0
    assert installation.api(installation.serve()[1])("debates/").json()["count"] == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [("CRUXMAP_ARXIV_DELAY", "soon"), ("CRUXMAP_OFFLINE", "maybe"), ("CRUXMAP_DATABASE_URL", "x")],
)
@pytest.mark.one_database
def test_a_bad_setting_is_named(installation, name, value):
    installation.environment[name] = value
    assert name in installation.run("token", status=1).stderr


@pytest.mark.parametrize("words", [[], ["publish"]])
@pytest.mark.one_database
def test_a_command_that_lacks_something_says_where_its_help_is(installation, words):
    said = installation.run(*words, status=2).stderr
    assert "are required" in said
    assert said.endswith(f"See: {' '.join(['cruxmap', *words])} --help\n")


def test_with_redis_the_work_is_done_by_a_celery_worker(server_installation):
    library = server_installation
    library.run("token")
    adding = library.start("add", library.write("owls.txt", ESSAY), "--json")
    with psycopg.connect(library.environment["CRUXMAP_DATABASE_URL"], autocommit=True) as database:
        jobs = "SELECT kind, state FROM jobs_job"
        assert eventually(lambda: database.execute(jobs).fetchall()) == [("read-source", "waiting")]
    library.start("worker")
    [essay] = json.loads(adding.communicate(timeout=240)[0])
    assert library.json("citations", essay["citekey"])[0]["state"] == "resolved"
    assert "roy2021hunting" in library.run("export", "--has-full-text", "true").stdout
