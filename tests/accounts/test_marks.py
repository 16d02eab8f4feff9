from functools import partial

import pytest
from django.views import View
from django.views.decorators.http import require_POST

from cruxmap.accounts import permissions


def _marked(mark):
    return mark(lambda request: None)


class Plain(View):
    @permissions.for_admins
    def get(self, request): ...

    def post(self, request): ...


@permissions.for_admins
class Closed(View):
    @permissions.for_anyone
    def get(self, request): ...


@pytest.mark.parametrize(
    ("view", "reading", "writing"),
    [
        (lambda request: None, "viewer", "editor"),
        (require_POST(_marked(permissions.for_admins)), "admin", "admin"),
        (partial(_marked(permissions.for_editors)), "editor", "editor"),
        (_marked(permissions.for_anyone), None, None),
        (Plain.as_view(), "admin", "editor"),
        (require_POST(Closed.as_view()), None, "admin"),
    ],
)
def test_a_mark_is_found_however_the_view_is_built(view, reading, writing):
    found = [permissions.needed_role(view, method) for method in ("GET", "HEAD", "POST")]
    assert found == [reading, reading, writing]
