import pytest

from cruxmap.accounts import tokens
from cruxmap.accounts.models import Token


@pytest.mark.parametrize("path", ["/", "/papers/", "/export/", "/no/such/page", "/?token=wrong"])
def test_a_signed_out_visitor_is_told_how_to_sign_in(client, db, path):
    response = client.get(path)
    assert response.status_code == 403
    assert "cruxmap serve" in response.text


def test_static_files_need_no_sign_in(client):
    assert client.get("/static/css/base.css").status_code == 200


def test_the_link_signs_in_and_then_leaves_the_address_bar(client, db):
    secret = tokens.issue_for_sign_in(tokens.owner())
    assert client.get(f"/papers/?q=owl&token={secret}").url == "/papers/?q=owl"
    assert client.get("/papers/").status_code == 200
    assert secret not in str(list(Token.objects.values()))


def test_a_new_link_ends_the_last_but_not_api_tokens(db):
    owner = tokens.owner()
    api_token, first = tokens.issue(owner, "notebook"), tokens.issue_for_sign_in(owner)
    second = tokens.issue_for_sign_in(owner)
    assert [tokens.user_for(t) for t in (api_token, first, second)] == [owner, None, owner]


def test_another_hosts_name_is_refused(web):
    assert web.get("/", headers={"host": "elsewhere.example"}).status_code == 400
