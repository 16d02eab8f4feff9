"""Does the paper say so? An essay's sentences beside the cited papers' closest passages."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.factcheck import report
from cruxmap.api import query_params
from cruxmap.api.serializers.factcheck import DiscussedSerializer, SkippedSerializer
from cruxmap.api.views.base import OfPaper


class Checks(OfPaper):
    parameters = {"checks": query_params.PAGING}

    @extend_schema(responses=DiscussedSerializer(many=True))
    @action(detail=True)
    def checks(self, request: Request, **_: Any) -> Response:
        """For each cited paper, the sentences on it and its closest passages. Flagged first.

        Beside `results`, `skipped` gives what was not checked: the citekeys of papers
        `without_text` and of `undiscussed` ones, and how many citations are `unidentified`.
        """
        discussed = report.of(essay := self.get_object())
        response = self.paged(discussed, DiscussedSerializer)
        if not self.wants_csv():
            response.data["skipped"] = SkippedSerializer(report.skipped(essay, discussed)).data
        return response
