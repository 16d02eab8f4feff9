"""What a page says of itself in its head: title, authors, date, identifiers and address."""

import json
import re
from collections import defaultdict
from typing import Any

from corpus.readers import bylines
from corpus.readers.web.main_text import Element
from cruxcore.text.normalize import letters, one_line
from papers import identifiers
from papers.record import ARXIV, DOI, WorkId


class Front:
    def __init__(self, page: Element) -> None:
        self._meta: dict[str, list[str]] = defaultdict(list)
        for meta in page.iter("meta"):
            if content := one_line(meta.get("content", "")):
                for name in {meta.get("name", "").lower(), meta.get("property", "").lower()}:
                    self._meta[name].append(content)
        for script in page.xpath("//script[@type='application/ld+json']"):
            self._add_linked_data(script.text or "")
        self._meta["title"] = [one_line(page.findtext("head/title", ""))]
        self._meta["time"] = page.xpath("//article//time/@datetime")
        self._meta["canonical"] = page.xpath("//link[@rel='canonical']/@href")

    def _add_linked_data(self, source: str) -> None:
        try:
            data = json.loads(source)
        except (ValueError, RecursionError):
            return
        for item in _objects(data.get("@graph", data) if isinstance(data, dict) else data):
            if "headline" in item:
                names = [author.get("name") for author in _objects(item.get("author"))]
                self._meta["ld:author"] += [name for name in names if isinstance(name, str)]
                self._meta["ld:date"].append(str(item.get("datePublished", "")))

    def _first(self, *names: str) -> list[str]:
        return next((self._meta[name] for name in names if any(self._meta[name])), [""])

    def title(self, headings: list[str]) -> str:
        """A heading that the tab's title repeats is the title without the site's name."""
        if scholarly := self._first("citation_title", "dc.title")[0]:
            return scholarly
        given = self._first("og:title", "title")[0]
        site = self._first("og:site_name")[0]
        repeated = [
            h for h in headings if h != site and letters(h) and letters(h) in letters(given)
        ]
        shortened = re.sub(rf" [|–—·-] {re.escape(site)}\Z", "", given)
        return max(repeated, key=len, default=shortened)

    def authors(self) -> tuple[str, ...]:
        if any(listed := self._first("citation_author", "dc.creator", "ld:author")):
            return tuple(listed)
        written = self._first("author", "article:author")
        return tuple(name for line in written if "//" not in line for name in bylines.names(line))

    def date(self) -> str:
        scholarly = ("citation_publication_date", "citation_date", "dc.date", "dcterms.date")
        return self._first(*scholarly, "article:published_time", "ld:date", "date", "time")[0]

    def address(self) -> str:
        return self._first("canonical", "og:url")[0]

    def identifiers(self) -> tuple[WorkId, ...]:
        written = [f"arXiv:{number}" for number in self._meta["citation_arxiv_id"]]
        written += self._first("citation_doi", "prism.doi", "dc.identifier")
        written += [f"doi:{doi}" for doi in written if doi.startswith("10.")]
        works = filter(None, map(identifiers.parse, written))
        return tuple(dict.fromkeys(work for work in works if work.scheme in (ARXIV, DOI)))


def _objects(value: object) -> list[dict[str, Any]]:
    return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, dict)]
