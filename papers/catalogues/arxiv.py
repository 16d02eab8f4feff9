"""arXiv's API and PDFs.

The `arxiv` package builds the queries and reads the entries. Alone it has no timeout, turns pages
by itself, and reads an outage as an empty or partial list, so its HTTP session is replaced by one
that fetches a single page and checks it.
"""

import re
from collections.abc import Sequence
from types import SimpleNamespace
from xml.etree import ElementTree

import arxiv

from cruxcore.batches import batched
from cruxcore.errors import Unavailable
from cruxcore.text.normalize import letters, one_line
from papers import identifiers
from papers.catalogues import fields
from papers.http import catalogue_client
from papers.http.sockets import Unfetchable
from papers.names import split_name
from papers.record import ARXIV, DOI, Record, WorkId

_NAME = "arXiv"
_IDS_PER_REQUEST = 100
_LARGEST_PAGE = 2000
# arXiv tells a program that gets a 403 to stop.
_REST_WHEN_BARRED = 24 * 3600
_ATOM = "{http://www.w3.org/2005/Atom}"
_TOTAL = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"
_ENTRY_ID = re.compile(r".*/abs/(.+?)(?:v(\d+))?")
_MALFORMED = re.compile(rb"/api/errors#incorrect_id_format_for_([\w./-]+)")


class Arxiv:
    def __init__(self, base_url: str, gate: catalogue_client.Gate) -> None:
        self._base_url = base_url.rstrip("/")
        self._gate = gate

    def fetch(self, ids: Sequence[str]) -> dict[str, Record]:
        """The latest records, by the ids as they were given. Unknown ids are left out."""
        # One malformed id would fail its whole batch.
        sound = {given: clean for given in ids if (clean := _well_formed(given))}
        wanted = list(dict.fromkeys(sound.values()))
        found: dict[str, Record] = {}
        for batch in batched(wanted, _IDS_PER_REQUEST):
            found.update((record.identifiers[0].value, record) for record in self._listed(batch))
        return {given: found[clean] for given, clean in sound.items() if clean in found}

    def search(self, query: str, limit: int) -> list[Record]:
        """The best matches for a query in arXiv's own syntax, from one request."""
        if not query.strip() or limit < 1:
            return []
        search = arxiv.Search(query=one_line(query), max_results=None)
        return self._ask(search, min(limit, _LARGEST_PAGE))[:limit]

    def pdf(self, arxiv_id: str, version: int = 0) -> bytes | None:
        """That version's PDF or else the latest's. None if there is none, as once withdrawn."""
        if not (clean := _well_formed(arxiv_id)):
            return None
        url = f"{self._base_url}/pdf/{clean}{f'v{version}' if version else ''}"
        with self._gate.turn("arxiv-pdf") as turn:
            try:
                reply = _get(url, catalogue_client.PDF, turn)
            except catalogue_client.TooLarge as error:
                # It will be no smaller next time, and the other PDFs need not wait for it.
                raise Unfetchable(f"The PDF of arXiv:{clean} is too large. {error}") from error
            if reply.status in (404, 410):
                return None
            body = reply.content()
            if b"%PDF-" not in body[:1024]:
                raise Unavailable("arXiv sent something other than a PDF.")
            if b"%%EOF" not in body[-2048:]:
                raise Unavailable("arXiv sent a PDF that is cut off.")
            return body

    def _listed(self, ids: list[str]) -> list[Record]:
        while ids:
            try:
                return self._ask(arxiv.Search(id_list=ids, max_results=None), len(ids))
            except _Malformed as error:
                ids = [one for one in ids if one != error.arxiv_id]
        return []

    def _ask(self, search: arxiv.Search, size: int) -> list[Record]:
        client = arxiv.Client(page_size=size, delay_seconds=0, num_retries=0)
        client.query_url_format = self._base_url + "/api/query?{}"
        records = []
        with self._gate.turn("arxiv") as turn, catalogue_client.expecting_records(_NAME):
            client._session = page = _OnePage(search.id_list, turn)
            for result in client.results(search):
                records.append(_record(result))
                if len(records) == page.entries:
                    break
            # An id that is missing from a short page would pass for an unknown one.
            due = min(page.total, size if search.id_list else 1)
            if len(records) < max(page.entries, due):
                raise Unavailable("arXiv sent an incomplete list.")
        return records


class _Malformed(Exception):
    """arXiv failed a whole list for this id. That is an answer, and no reason to leave it alone."""

    def __init__(self, arxiv_id: str) -> None:
        self.arxiv_id = arxiv_id


class _OnePage:
    """Stands in for the package's `requests.Session`."""

    def __init__(self, ids: Sequence[str], turn: catalogue_client.Turn) -> None:
        self._ids, self._turn = ids, turn
        self.entries = 0
        self.total = 0

    def get(self, url: str, headers: object) -> SimpleNamespace:
        if self.entries:
            # The package wants another page, so it has skipped an entry of the first.
            raise Unavailable("arXiv sent an incomplete list.")
        reply = _get(url, catalogue_client.ATOM, self._turn)
        named = _MALFORMED.search(reply.body) if reply.status == 400 else None
        if named and (arxiv_id := named[1].decode()) in self._ids:
            raise _Malformed(arxiv_id)
        body = reply.content()
        try:
            feed = ElementTree.fromstring(body)
        except ElementTree.ParseError as error:
            raise Unavailable("arXiv sent a reply that is cut off or garbled.") from error
        entries = feed.findall(f"{_ATOM}entry")
        for entry in entries:
            if "/api/errors" in entry.findtext(f"{_ATOM}id", ""):
                summary = one_line(entry.findtext(f"{_ATOM}summary", ""))
                raise Unavailable(f"arXiv reported an error: {summary[:200]}")
        self.entries, self.total = len(entries), int(feed.findtext(_TOTAL, ""))
        return SimpleNamespace(status_code=200, content=body)


def _get(
    url: str, expected: catalogue_client.Expected, turn: catalogue_client.Turn
) -> catalogue_client.Reply:
    reply = catalogue_client.get(_NAME, url, expected, turn=turn)
    if reply.status == 403:
        raise Unavailable(f"{reply.refusal()} It is left alone for a day.", _REST_WHEN_BARRED)
    return reply


def _well_formed(text: str) -> str | None:
    work = identifiers.parse(text)
    return work.value if work and work.scheme == ARXIV else None


def _record(result: arxiv.Result) -> Record:
    address = _ENTRY_ID.fullmatch(result.entry_id.strip())
    if not address:
        raise ValueError(f"{result.entry_id!r} is not a paper's address")
    arxiv_id, version = address.groups()
    # Authors type this field, and sometimes add the DOIs of errata after the article's.
    named = fields.works_named((result.doi or "").split())
    journal = [work for work in named if work.scheme == DOI][:1]
    custom = {
        "arxiv_version": int(version or 0),
        "arxiv_category": one_line(result.primary_category),
        "arxiv_comment": one_line(result.comment or ""),
        "journal_ref": one_line(result.journal_ref or ""),
    }
    csl = fields.preprint(arxiv_id, result.title, result.summary) | {
        # A lone colon often stands between a collaboration and its members.
        "author": [split_name(author.name) for author in result.authors if letters(author.name)],
        "issued": fields.issued(result.published.timetuple()[:3]),
        "DOI": journal[0].value if journal else "",
        "custom": fields.filled(custom),
    }
    return Record(fields.filled(csl), (WorkId(ARXIV, arxiv_id), *journal), catalogue="arxiv")
