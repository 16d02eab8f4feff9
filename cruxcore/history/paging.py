"""Pagination whose last page is nearly as quick as its first."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet


class Pager(Paginator):  # type: ignore[type-arg]
    def page(self, number: int | str) -> Page:  # type: ignore[type-arg]
        page, rows = super().page(number), self.object_list
        if page.number > 1 and isinstance(rows, QuerySet):
            # A plain OFFSET would read, and join, every row that it skips. Ids come from an index.
            wanted: Any = page.object_list
            page.object_list = rows.filter(pk__in=wanted.values("pk"))
        return page
