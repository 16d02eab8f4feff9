"""Several lists that stand side by side on a page, and turn their pages together."""

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def together(request: HttpRequest, per_page: int, *lengths: int) -> "tuple[Page[int], slice]":
    """The page that is asked for, of as many as the longest list fills, and its part of each."""
    page = Paginator(range(max(lengths)), per_page).get_page(request.GET.get("page"))
    return page, slice((page.number - 1) * per_page, page.number * per_page)
