import hashlib
import threading
from argparse import Namespace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cruxcore.errors import CruxmapError
from cruxcore.inference import availability
from cruxmap.cli import model_download as command


class _Hub(BaseHTTPRequestHandler):
    """Answers for any file of any model, with its address as its content."""

    def do_HEAD(self):
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", self.path.partition("/resolve/")[2][:40])
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", len(self.path))
        self.end_headers()

    def do_GET(self):
        self.server.fetched.append(self.path)
        self.do_HEAD()
        self.wfile.write(self.path.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(models, monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hub) as server:
        server.status, server.fetched = 200, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        # The developer's own token is not for this server.
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        # The library may have been imported already, and reads this variable only then.
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
        yield server
        server.shutdown()


def _run(again=False):
    command.models(Namespace(again=again))


def test_models_that_are_there_need_no_network(models, db, settings, capsys):
    settings.OFFLINE = True
    _run()
    assert str(availability.ENTAILMENT.folder()) in capsys.readouterr().out


def test_each_file_is_fetched_once_and_then_tried(hub):
    for again, fetched in [(False, 5), (False, 5), (True, 10)]:
        with pytest.raises(CruxmapError, match=r"cannot be loaded.*--again"):
            _run(again)
        assert len(hub.fetched) == fetched


def test_a_refusal_is_named(hub):
    hub.status = 403
    with pytest.raises(CruxmapError, match=r"tokenizer\.json of Xenova.*answered 403"):
        _run()


def test_nothing_is_fetched_when_offline_or_given_a_folder(hub, settings, monkeypatch, tmp_path):
    settings.OFFLINE = True
    with pytest.raises(CruxmapError, match="CRUXMAP_OFFLINE"):
        _run()
    settings.OFFLINE = False
    for value, message in [(str(tmp_path), "lacks"), ("off", "turned off")]:
        monkeypatch.setenv("CRUXMAP_MODELS", value)
        with pytest.raises(CruxmapError, match=message):
            _run()
    assert hub.fetched == []
