"""A member's own page: their password and their tokens."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from cruxcore.errors import Invalid
from cruxmap.accounts import auth, members, permissions, throttle, tokens
from cruxmap.accounts.models import Token, User
from cruxmap.pages.forms.accounts import PasswordForm, TokenForm
from cruxmap.pages.forms.one_time_secrets import secret_for
from cruxmap.pages.forms.saving import reporting
from cruxmap.pages.views.people.lookups import chosen


@permissions.for_members
@never_cache
@sensitive_post_parameters()
def show(request: HttpRequest) -> HttpResponse:
    match request.POST.get("do"):
        case "password":
            return _set_password(request)
        case "token":
            return _make_token(request)
        case "revoke":
            token = chosen(request, permissions.member(request).tokens.all())
            tokens.revoke(token)
            messages.success(request, f"The token “{token}” no longer works.")
            return redirect("account")
    return _page(request)


def _set_password(request: HttpRequest) -> HttpResponse:
    # A copy, so that a refused change leaves the page's own user as it was.
    user = User.objects.get(pk=permissions.member(request).pk)
    form = _password_form(user, request.POST)
    if not form.is_valid():
        return _page(request, 400, password_form=form)
    values = form.cleaned_data
    try:
        if user.has_usable_password():
            auth.check_password(request, user.username, values["current"])
    except throttle.Throttled as problem:
        form.add_error(None, str(problem))
        return auth.held_up(request, _page(request, password_form=form), problem)
    except Invalid:
        form.add_error("current", "That is not your current password.")
    else:
        with reporting(form):
            members.set_password(user, values["password"], values.get("name", ""))
            update_session_auth_hash(request, user)
            messages.success(request, "Your password is set. Other browsers are signed out.")
            return redirect("account")
    return _page(request, 400, password_form=form)


def _make_token(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST, auto_id="token-%s")
    if form.is_valid():
        with reporting(form), secret_for(request, Token) as secret:
            tokens.create(permissions.member(request), **form.cleaned_data, secret=secret)
            return _page(request, secret=secret)
    return _page(request, 400, token_form=form)


def _password_form(user: User, data: Any = None) -> PasswordForm:
    asks = "current" if user.has_usable_password() else "name"
    return PasswordForm(data, asks=asks, initial={"name": user.username})


def _page(request: HttpRequest, status: int = 200, **shown: Any) -> HttpResponse:
    user = permissions.member(request)
    context = {
        "tokens": user.tokens.order_by("-id"),
        "password_form": _password_form(user),
        "token_form": TokenForm(auto_id="token-%s"),
    }
    return render(request, "people/account.html", context | shown, status=status)
