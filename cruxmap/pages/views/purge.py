"""The confirmation of a purge."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from cruxcore.errors import CruxmapError
from cruxmap.accounts import actors
from cruxmap.accounts.permissions import for_admins
from cruxmap.maintenance import purge as maintenance_purge
from cruxmap.pages.views.library.lookups import paper_or_404


class _Confirmation(forms.Form):
    citekey = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))


@for_admins
@require_http_methods(["GET", "HEAD", "POST"])
def purge(request: HttpRequest, citekey: str) -> HttpResponse:
    paper = paper_or_404(citekey)
    form = _Confirmation(request.POST if request.method == "POST" else None)
    form.fields["citekey"].label = f"Type {paper.citekey} to confirm"
    if form.is_valid():
        try:
            maintenance_purge.confirm(paper, form.cleaned_data["citekey"])
            _, warning = maintenance_purge.purge(actors.of_request(request), paper)
        except CruxmapError as error:
            form.add_error("citekey", str(error))
        else:
            messages.success(request, "Its texts and quotes are purged. Earlier backups have them.")
            if warning:
                messages.warning(request, warning)
            return redirect("paper", paper.citekey)
    context = {"paper": paper, "form": form, "plan": maintenance_purge.plan(paper)}
    return render(request, "purging/confirm.html", context, status=400 if form.errors else 200)
