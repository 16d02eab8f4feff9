"""The routes that are about the API itself: its root, its description and its 404."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from cruxmap.accounts import auth
from cruxmap.accounts.middleware import follow_token
from cruxmap.api.views.base import AnyAccept


class Root(AnyAccept):
    schema = None
    # Each route's name in the reply, and its name in urls.py.
    routes: dict[str, str] = {}

    def get(self, request: Request) -> Response:
        return Response({key: reverse(name, request=request) for key, name in self.routes.items()})


class Unknown(AnyAccept):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise NotFound("There is no such route. /api/v1/ lists them, and each ends in a slash.")


class Schema(AnyAccept, SpectacularJSONAPIView):
    pass


class Docs(AnyAccept, SpectacularSwaggerSplitView):
    """A page for people, so it signs them in as the other pages do."""

    url_name = "api:schema"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        page = follow_token(request) or super().dispatch(request, *args, **kwargs)
        if page.status_code in (401, 403):
            page.status_code = 401
            page["WWW-Authenticate"] = "Token"
        return page

    def handle_exception(self, exc: Exception) -> Any:
        refusal = super().handle_exception(exc)
        return auth.page(self.request._request, self.request.path, status=refusal.status_code)
