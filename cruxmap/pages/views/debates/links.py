"""A link's page: one step of an argument, its evidence, and what is said against it."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from claims.models import Link
from claims.reasoning.graph import Basis, Kind
from claims.services import links
from cruxmap.pages.forms import additions
from cruxmap.pages.forms.edit_page import edit_page, text_field
from cruxmap.pages.publishing.public import links_with_evidence


class _NoteForm(forms.Form):
    note = text_field("Note", "What you make of the evidence, apart from what it says.", rows=4)


class _PaperLinkForm(_NoteForm):
    basis = forms.ChoiceField(
        label="Basis",
        choices=[(Basis.FINDING.value, "A finding"), (Basis.ARGUMENT.value, "An argument")],
        help_text="A finding can settle a claim. An argument can only raise doubt or make a case.",
    )


def show(request: HttpRequest, id: int) -> HttpResponse:
    if not (link := links_with_evidence(request, [id]).get(id)):
        raise Http404
    adding = additions.Additions(
        request,
        {
            "claim": additions.ClaimAsSource,
            "paper": additions.PaperAsSource,
            "quote": additions.Quote,
            "saying": additions.Saying,
        },
    )
    if adding.add_to(link):
        return redirect("link", id)
    ids = [remark.pk for remark in vars(link)["remarks"]]
    read = links_with_evidence(request, ids)
    remarks = [read[pk] for pk in ids if pk in read]
    context = {
        "forms": adding.forms,
        "link": link,
        "readings": vars(link)["readings"],
        "undercuts": [remark for remark in remarks if remark.kind == Kind.UNDERCUTS],
        "premises": [remark for remark in remarks if remark.kind == Kind.UNDERPINS],
    }
    return render(request, "debates/link.html", context, status=adding.status)


def edit(request: HttpRequest, id: int) -> HttpResponse:
    link = get_object_or_404(Link, pk=id)
    form = _PaperLinkForm if link.source_paper_id else _NoteForm
    back = reverse("link", args=[id])
    return edit_page(request, link, form, links.edit, back=back, title="Edit the link", link=link)
