from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

_Handler = Callable[[HttpRequest], HttpResponse]


def admit_visitors(get_response: _Handler) -> _Handler:
    return get_response
