import pytest

from claims.suggestions.llm import chat, drafts, question
from claims.suggestions.llm.chat import CutOff, Refused, Unusable
from cruxcore import environment
from cruxcore.errors import CruxmapError, Invalid, Unavailable
from tests.support.language_model import KEY, FakeModel, completion


def complete():
    return chat.complete(drafts.configured(), question.messages("A text."), question.SCHEMA)


def test_the_request(model):
    model.replies = [completion(f"Hello, {KEY}.")]
    assert complete() == "Hello, [key]."
    (sent,) = model.requests
    assert (sent["path"], sent["model"]) == ("/v1/chat/completions", "tiny")
    assert sent["headers"]["Authorization"] == f"Bearer {KEY}"
    assert sent["messages"][1] == {"role": "user", "content": "A text."}
    assert sent["response_format"]["json_schema"]["schema"]["required"] == ["claims", "links"]
    assert KEY not in repr(drafts.configured())


@pytest.mark.parametrize("refusal", [(400, {}), (422, {}), (500, {"error": "response_format?"})])
def test_options_that_are_refused_are_left_out(model, refusal):
    model.replies = [refusal, refusal, completion("Yes.")]
    assert complete() == "Yes."
    asked = [("response_format" in sent, "max_tokens" in sent) for sent in model.requests]
    assert asked == [(True, True), (False, True), (False, False)]


@pytest.mark.parametrize(
    ("reply", "error", "words"),
    [
        ((401, {"error": {"message": f"Bad key {KEY[:12]}***"}}), Refused, "CRUXMAP_LLM_KEY"),
        ((404, {"error": {"message": "No model tiny"}}), Refused, "No model tiny"),
        ((400, {"detail": f"{'x' * 187}{KEY}"}), Refused, "CRUXMAP_LLM_MODEL"),
        ((400, {"error": "\ud800\0" + "long " * 999}), Refused, "long"),
        ((200, b"<html>Welcome</html>"), Refused, "CRUXMAP_LLM_URL"),
        ((200, {"choices": []}), Refused, "chat completion"),
        ((200, b"[" * 100_000), Refused, "chat completion"),
        ((503, {"error": f"Loading for {KEY}"}), Unavailable, "Loading"),
        ((429, {}), Unavailable, "fewer requests"),
        ((200, b"{", {"Content-Length": 99}), Unavailable, "cut off"),
        (completion("{", "length"), CutOff, "length limit"),
        (completion("x" * 1_100_000), CutOff, "more than 1 MB"),
        (completion(None), Unusable, "empty"),
    ],
)
def test_a_failure_is_explained_without_the_key(model, reply, error, words):
    model.replies = [reply]
    with pytest.raises(CruxmapError, match=words) as raised:
        complete()
    assert raised.type is error
    assert KEY[:12] not in str(raised.value)
    assert len(str(raised.value).encode()) < 500


def test_nothing_follows_a_redirect_or_leaves_loopback_by_a_proxy(model, monkeypatch):
    with FakeModel() as other:
        monkeypatch.setenv("http_proxy", f"http://{other.host}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        model.replies = [(307, b"", {"Location": f"{other.url}/chat/completions"})]
        with pytest.raises(Refused, match="redirects"):
            complete()
    assert (len(model.requests), other.requests) == (1, [])


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("localhost:11434", True),
        ("127.0.0.2", True),
        ("[::1]:80", True),
        ("localhost.example", False),
        ("127.0.0.1.example", False),
        ("192.0.2.1", False),
    ],
)
def test_loopback(host, expected):
    assert chat.Endpoint(f"http://{host}/v1", "tiny").is_loopback is expected


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("URL", "localhost:11434"),
        ("URL", "http://me:secret@localhost/v1"),
        ("URL", "http://localhost/v1?key=secret"),
        ("URL", "http://localhost:99999"),
        ("URL", "http://[:::]/v1"),
        ("MODEL", ""),
        ("KEY", "secret\nword"),
    ],
)
def test_a_bad_setting_is_named_but_not_repeated(monkeypatch, name, value):
    sound = {"URL": "http://localhost/v1/chat/completions/", "MODEL": "tiny", "KEY": ""}
    for each in sound:
        monkeypatch.setenv(f"CRUXMAP_LLM_{each}", sound[each])
    assert environment.language_model() == ("http://localhost/v1", "tiny", "")
    monkeypatch.setenv(f"CRUXMAP_LLM_{name}", value)
    with pytest.raises(Invalid, match=f"CRUXMAP_LLM_{name}") as raised:
        environment.language_model()
    assert "secret" not in str(raised.value)
