"""Letting somebody who is not signed in read the public debates, and nothing else."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.cache import patch_cache_control
from django.utils.http import urlencode

from cruxmap.claims.map.view import read_id
from cruxmap.claims.models import Debate
from cruxmap.claims.openness import Openness
from cruxmap.claims.remembering import remembered
from cruxmap.claims.scope import Scope
from cruxmap.pages.publishing import contents, quoting
from cruxmap.pages.publishing.addresses import route_of
from cruxmap.pages.publishing.contents import Contents
from cruxmap.pages.publishing.public import Public

_Handler = Callable[[HttpRequest], HttpResponse]
# The map's focus and the pages of lists. Others, such as `reader`, could test a guess at a name.
_NUMBERS = ("focus", "page", "links", "assertions", "stands")


class Shown(NamedTuple):
    """All that is public, by the id of the debate that makes it so."""

    by_debate: dict[int, Contents]
    quotable: set[int]


class _Visit(Public):
    """A claim or a paper has one address, so its page shows its part in every public debate."""

    live = True

    def __init__(self, debate: Debate, shown: Shown) -> None:
        super().__init__(debate)
        self._shown = shown

    @cached_property
    def contents(self) -> Contents:
        return contents.joined(list(self._shown.by_debate.values()))

    @cached_property
    def quotable(self) -> set[int]:
        return self._shown.quotable


def admit_visitors(get_response: _Handler) -> _Handler:
    """A request that is given no `public` goes on unchanged, to meet the sign-in check."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not (visit := _visit(request)):
            return get_response(request)
        vars(request).update(public=visit, GET=_numbers(request.GET))
        response = get_response(request)
        # So that no proxy goes on showing a debate that has been made private.
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return middleware


def shown() -> Shown:
    def compute() -> Shown:
        by_debate = {top.pk: contents.of(Scope(top)) for top in Openness().tops()}
        passages = {id for one in by_debate.values() for id in one.passages}
        return Shown(by_debate, quoting.within_allowance(passages))

    return remembered("public", (), compute)


def _visit(request: HttpRequest) -> _Visit | None:
    signing_in = request.GET.get("token")
    if request.method not in ("GET", "HEAD") or signing_in or request.user.is_authenticated:
        return None
    if not (route := route_of(request.path_info)):
        return None
    now = shown()
    top = next((pk for pk, one in now.by_debate.items() if route.is_in(one)), None)
    return _Visit(Debate.objects.get(pk=top), now) if top else None


def _numbers(query: QueryDict) -> QueryDict:
    numbers = {name: read_id(query.get(name, "")) for name in _NUMBERS}
    return QueryDict(urlencode({name: number for name, number in numbers.items() if number}))
