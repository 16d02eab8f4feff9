"""A debate as a static site: the app's read-only pages, found by following their links."""

import html
import posixpath
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.urls import resolve, reverse

from cruxmap.pages.publishing import assets
from cruxmap.pages.publishing.addresses import Addresses, Page
from cruxmap.pages.publishing.public import Public

# Templates escape the quotation marks in people's text, so this finds only real attributes.
_LOCAL_ADDRESS = re.compile(r' (href|src)="([/?][^"]*)"')


class File(NamedTuple):
    name: str
    content: bytes


class _PublicRequest(HttpRequest):
    def __init__(self, page: Page, public: Public) -> None:
        super().__init__()
        self.method, self.path, self.public = "GET", page.path, public
        self.GET = QueryDict(page.query)


def files(public: Public) -> Iterator[File]:
    """One at a time, so that a large site is never all in memory."""
    return _Crawl(public).files()


class _Crawl:
    def __init__(self, public: Public) -> None:
        self._public, self._addresses = public, Addresses(public)
        self._waiting: deque[Page] = deque()
        self._found: set[str] = set()
        self._assets: set[str] = set()

    def files(self) -> Iterator[File]:
        # Reading the links together, not page by page, halves the time.
        self._public.with_evidence(self._public.link_ids)
        self._follow(reverse("debate", args=[self._public.debate.slug]), "")
        while self._waiting:
            page = self._waiting.popleft()
            match = resolve(page.path)
            content = match.func(_PublicRequest(page, self._public), **match.kwargs).content
            if page.file.endswith(".html"):
                content = self._relinked(page, content.decode()).encode()
            yield File(page.file, content)
        for name in sorted(self._assets):
            yield File(f"static/{name}", assets.read(name))

    def _relinked(self, page: Page, text: str) -> str:
        def relative(match: re.Match[str]) -> str:
            address = html.unescape(match[2])
            if not (file := self._follow(address, page.path)):
                # Such as a record that was added while the site was being made.
                return ""
            way = posixpath.relpath(f"/{file}", posixpath.dirname(f"/{page.file}"))
            _, mark, fragment = match[2].partition("#")
            return f' {match[1]}="{way}{mark}{fragment}"'

        return _LOCAL_ADDRESS.sub(relative, text).replace('<script type="module"', "<script defer")

    def _follow(self, address: str, within: str) -> str | None:
        """The file for an address, which is then sure to be written."""
        if address.startswith(settings.STATIC_URL):
            self._assets.add(name := address.removeprefix(settings.STATIC_URL))
            return f"static/{name}"
        page = self._addresses.page(address, within)
        if page and page.file not in self._found:
            self._found.add(page.file)
            self._waiting.append(page)
        return page.file if page else None
