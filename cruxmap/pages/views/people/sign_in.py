"""Signing in and out, and following an invitation or a password link."""

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from cruxcore.errors import CruxmapError, Invalid
from cruxmap.accounts import auth, invitations, permissions
from cruxmap.pages.forms.accounts import PasswordForm
from cruxmap.pages.forms.saving import next_address, reporting


@permissions.for_anyone
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponse:
    onward = next_address(request)
    if request.method == "POST":
        try:
            _admit(request)
        except CruxmapError as problem:
            return auth.page(request, onward, problem)
    elif not request.user.is_authenticated:
        return auth.page(request, onward, status=200)
    return HttpResponseRedirect(onward)


def _admit(request: HttpRequest) -> None:
    name, password = request.POST.get("name", "").strip(), request.POST.get("password", "")
    if secret := request.POST.get("token"):
        auth.with_token(request, secret)
    elif name and password:
        auth.with_password(request, auth.check_password(request, name, password))
    else:
        raise Invalid("Give your name and your password.")


@permissions.for_members
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    messages.success(request, "You have signed out.")
    return redirect("sign-in")


@permissions.for_anyone
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest) -> HttpResponse:
    invitation = invitations.find(request.GET.get("key", ""))
    if not invitation:
        return render(request, "people/join.html", {"spent": invitations.SPENT}, status=404)
    posted = request.POST if request.method == "POST" else None
    form = PasswordForm(posted, asks="" if invitation.member else "name")
    if form.is_valid():
        with reporting(form):
            values = form.cleaned_data
            user = invitations.accept(invitation, values["password"], values.get("name", ""))
            auth.with_password(request, user)
            messages.success(request, f"You are signed in as {user}, with the {user.role} role.")
            return redirect("home")
    context = {"invitation": invitation, "form": form}
    return render(request, "people/join.html", context, status=400 if form.errors else 200)
