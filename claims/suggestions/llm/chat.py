"""One question to an OpenAI-compatible endpoint, by its chat completions protocol.

Trouble that may pass is `Unavailable`, trouble that the user must mend is `Refused`, and a reply
that is of no use is `Unusable`.
"""

import json
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import requests

from cruxcore.errors import CruxmapError, Unavailable
from cruxcore.text.normalize import one_line
from papers.http import catalogue_client

_EXPECTED = catalogue_client.Expected(
    "application/json", seconds=180, megabytes=1, thinks_first=True
)
_LIMITS = {"temperature": 0, "max_tokens": 2000}
# Local servers take any word as a key, and such a word may well stand in an essay.
_SHORTEST_SECRET = 8
_LONGEST_COMPLAINT = 200


class Refused(CruxmapError):
    """The endpoint will not answer until the settings change."""


class Unusable(CruxmapError):
    """The model answered, but not as it was asked to."""


class CutOff(Unusable):
    """The model's answer passed a limit on its length."""


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str = field(default="", repr=False)

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_loopback(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return name == "localhost" or ip_address(name).is_loopback
        except ValueError:
            return False

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if len(self.key) >= _SHORTEST_SECRET else text


class _Session(requests.Session):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__()
        # A proxy would take a private draft off this computer.
        self.trust_env = not endpoint.is_loopback
        self._key = endpoint.key
        # As `auth` rather than a header, which a .netrc file would replace.
        self.auth = self._sign

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def get_redirect_target(self, resp: requests.Response) -> None:
        """None: the key and the text go to the host that the user was shown, and no further."""


def complete(
    endpoint: Endpoint, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any]
) -> str:
    """The model's answer, held to the JSON schema if the server can do that."""
    shape = {"name": "draft", "strict": True, "schema": schema}
    held = {"response_format": {"type": "json_schema", "json_schema": shape}}
    # Some servers know no schemas, and some models take neither a temperature nor a length.
    for options in (held | _LIMITS, _LIMITS, {}):
        body = {"model": endpoint.model, "messages": messages, "stream": False, **options}
        reply = _post(endpoint, body)
        if not _dislikes_options(reply):
            break
    if reply.status != 200:
        raise _failure(endpoint, reply)
    return endpoint.without_key(_answer(endpoint, reply))


def _post(endpoint: Endpoint, body: Mapping[str, Any]) -> catalogue_client.Reply:
    url, deadline = f"{endpoint.url}/chat/completions", time.monotonic() + _EXPECTED.seconds
    try:
        with _Session(endpoint) as session:
            return catalogue_client.send(
                session, endpoint.host, url, _EXPECTED, deadline, post=body
            )
    except catalogue_client.TooLarge as error:
        raise CutOff(str(error)) from None
    except Unavailable as error:
        raise Unavailable(endpoint.without_key(str(error))) from None


def _dislikes_options(reply: catalogue_client.Reply) -> bool:
    if reply.status in (500, 501):
        return bool(re.search(rb"response_format|json_schema|grammar", reply.body))
    return reply.status in (400, 422)


def _failure(endpoint: Endpoint, reply: catalogue_client.Reply) -> CruxmapError:
    host, status = endpoint.host, reply.status
    if status in (401, 403):
        # Without the server's words, which often hold part of the key.
        problem = "refused the key" if endpoint.key else "wants a key"
        return Refused(f"{host} {problem} (HTTP {status}). Check CRUXMAP_LLM_KEY.")
    if 300 <= status < 400:
        return Refused(
            f"{host} redirects elsewhere (HTTP {status}), and the text was not sent on. "
            "Set CRUXMAP_LLM_URL to the final address."
        )
    said = _complaint(endpoint, reply)
    if status in (408, 429) or status >= 500:
        refusal = reply.refusal()
        return Unavailable(f"{refusal}{said}", refusal.retry_after)
    return Refused(
        f"{host} did not accept a request for the model {endpoint.model} (HTTP {status}).{said} "
        "Check CRUXMAP_LLM_MODEL, and CRUXMAP_LLM_URL, which usually ends in /v1."
    )


def _complaint(endpoint: Endpoint, reply: catalogue_client.Reply) -> str:
    match _parsed(reply):
        case (
            {"error": {"message": str(words)}}
            | {"error": str(words)}
            | {"detail": str(words)}
            | {"message": str(words)}
        ):
            words = one_line(words.encode(errors="replace").decode())
            return f" It said: “{endpoint.without_key(words)[:_LONGEST_COMPLAINT]}”"
    return ""


def _answer(endpoint: Endpoint, reply: catalogue_client.Reply) -> str:
    match _parsed(reply):
        case {"choices": [{"finish_reason": "length"}, *_]}:
            raise CutOff("The model's reply was cut off at its length limit.")
        case {"choices": [{"message": {"content": str(answer)}}, *_]}:
            return answer
        case {"choices": [{"message": dict()}, *_]}:
            raise Unusable("The model's reply was empty.")
    raise Refused(
        f"{endpoint.host} did not reply with a chat completion.{_complaint(endpoint, reply)} "
        "Check CRUXMAP_LLM_URL, which usually ends in /v1."
    )


def _parsed(reply: catalogue_client.Reply) -> object:
    try:
        return json.loads(reply.body)
    except (ValueError, RecursionError):
        return None
