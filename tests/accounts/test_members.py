import logging

import pytest

from cruxmap.accounts import tokens
from tests.support.people import holding, is_in, sign_in


def test_a_new_role_holds_at_once_for_sessions_and_tokens(web, signed_in, caplog):
    caplog.set_level(logging.INFO, "cruxmap")
    browser = signed_in("editor")
    callers = browser, holding(tokens.issue(browser.user, "script"))
    for role, status in [("viewer", 403), ("editor", 201)]:
        web.post("/people/", {"do": "role", "id": browser.user.pk, "role": role})
        for number, caller in enumerate(callers):
            assert caller.post("/api/v1/claims/", {"text": f"{number}."}).status_code == status
    assert "'owner' changed 'editor': now viewer, active" in caplog.text
    assert "Refused 'editor', viewer: POST '/api/v1/claims/'" in caplog.text


def test_deactivating_ends_sessions_and_tokens_for_good(web, signed_in):
    browser = signed_in("editor")
    script = holding(tokens.issue(browser.user, "script"))
    web.post("/people/", {"do": "deactivate", "id": browser.user.pk})
    assert sign_in("editor").status_code == 403
    assert "deactivated" in web.post("/people/", {"do": "reset", "id": browser.user.pk}).text
    web.post("/people/", {"do": "reactivate", "id": browser.user.pk})
    assert (is_in(browser), is_in(script), is_in(web)) == (False, False, True)
    assert is_in(sign_in("editor").client)


@pytest.mark.parametrize("change", [{"role": "editor"}, {"active": False}])
def test_the_last_admin_stays(api, signed_in, change):
    owner, other = tokens.owner(), signed_in("admin").user
    assert api.patch(f"/api/v1/users/{other.pk}/", change).json().items() >= change.items()
    refused = api.patch(f"/api/v1/users/{owner.pk}/", change)
    assert (refused.status_code, "only admin" in refused.text) == (409, True)
    assert tokens.owner() == owner


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"do": "role", "role": "king"}, 400),
        ({"do": "role", "role": "viewer"}, 400),
        ({"do": "invite", "role": "king"}, 400),
        ({"do": "deactivate", "id": "x"}, 404),
        ({"do": "revoke", "id": 10**30}, 404),
    ],
)
def test_a_bad_request_changes_nobody(web, fields, status):
    owner = tokens.owner()
    assert web.post("/people/", {"id": owner.pk} | fields).status_code == status
    assert tokens.owner() == owner
