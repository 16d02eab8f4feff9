"""The admins' page: members, their roles, and invitations."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from cruxcore.errors import CruxmapError, Invalid
from cruxmap.accounts import invitations, members, permissions
from cruxmap.accounts.models import Invitation, User
from cruxmap.pages.forms.accounts import InvitationForm, RoleForm
from cruxmap.pages.forms.one_time_secrets import secret_for
from cruxmap.pages.views.people.lookups import chosen


@permissions.for_admins
@never_cache
def show(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    try:
        return _act(request, request.POST.get("do", ""))
    except CruxmapError as error:
        return _page(request, 400, problem=error)


def _act(request: HttpRequest, do: str) -> HttpResponse:
    admin = permissions.member(request)
    if do == "invite":
        form = InvitationForm(request.POST)
        if not form.is_valid():
            return _page(request, 400, form=form)
        with secret_for(request, Invitation) as secret:
            issued = invitations.invite(admin, **form.cleaned_data, secret=secret)
        return _with_link(request, *issued)
    if do == "revoke":
        invitations.revoke(admin, chosen(request, Invitation.objects.all()))
        messages.success(request, "That link no longer works.")
        return redirect("people")
    user = chosen(request, User.objects.all())
    if do == "reset":
        with secret_for(request, Invitation) as secret:
            issued = invitations.reset(admin, user, secret)
        return _with_link(request, *issued)
    if do == "role" and RoleForm(request.POST).is_valid():
        members.change(admin, user, role=request.POST["role"])
        messages.success(request, f"{user} now has the {user.role} role.")
    elif do in ("deactivate", "reactivate"):
        members.change(admin, user, active=do == "reactivate")
        messages.success(request, f"{user} is {do}d.")
    else:
        raise Invalid("Choose a role, or one of the buttons.")
    stepped_down = user == admin and not (user.is_admin and user.is_active)
    return redirect("home" if stepped_down else "people")


def _with_link(request: HttpRequest, invitation: Invitation, secret: str) -> HttpResponse:
    link = invitations.link(secret, request.build_absolute_uri("/"))
    return _page(request, issued=invitation, secret=link)


def _page(request: HttpRequest, status: int = 200, **shown: Any) -> HttpResponse:
    context = {
        "members": User.objects.order_by("-is_active", "username"),
        "roles": User.Role.choices,
        "invitations": invitations.usable(),
        "form": InvitationForm(),
    }
    return render(request, "people/people.html", context | shown, status=status)
