"""Adding files, text and identifiers, and watching the work that follows."""

from datetime import datetime

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from corpus.ingest import progress, uploads
from corpus.ingest.pasted import NotAnEssay
from cruxmap.accounts import actors
from cruxmap.pages.forms.saving import reporting
from cruxmap.pages.views.library import add_report
from papers.models import Paper


class _AddForm(forms.Form):
    """The files are no field: a form would refuse them all because one was empty."""

    text = forms.CharField(
        label="Or paste an essay, a bibliography, or a list of arXiv ids, DOIs and web addresses",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4}),
    )
    essays = forms.BooleanField(
        label="These PDFs are essays",
        required=False,
        help_text="An essay’s citations are looked up, and what it says counts as argument.",
    )
    look_up = forms.BooleanField(
        label="Look up a bibliography’s entries",
        required=False,
        help_text="Their DOIs and arXiv ids are sent, to fill in the records and fetch open PDFs.",
    )
    library_only = forms.BooleanField(
        label="Private draft: use my library only",
        required=False,
        help_text="Its citations are matched with the papers here, and nothing about it is sent.",
    )


def add(request: HttpRequest) -> HttpResponse:
    form = _AddForm(request.POST if request.method == "POST" else None)
    refusal = None
    if form.is_valid():
        refusal = _add_batch(request, form)
        if not form.errors:
            return redirect("add")
    sending = {"offline": settings.OFFLINE, "unpaywall": bool(settings.CONTACT_EMAIL)}
    context = {
        "form": form,
        "refusal": refusal,
        **sending,
        **_work(request, add_report.work_began()),
    }
    return render(request, "library/add.html", context, status=400 if form.errors else 200)


@require_safe
def poll(request: HttpRequest) -> HttpResponse:
    try:
        start = datetime.fromisoformat(request.GET.get("since", ""))
    except ValueError:
        start = add_report.work_began()
    start = start if timezone.is_aware(start) else timezone.make_aware(start)
    return render(request, "library/progress.html", _work(request, start))


@require_POST
def retry(request: HttpRequest) -> HttpResponse:
    progress.retry()
    return redirect("add")


def _add_batch(request: HttpRequest, form: _AddForm) -> NotAnEssay | None:
    """Errors go on the form. Any files went in if the refusal of the text is returned."""
    given, chosen = form.cleaned_data, request.FILES.getlist("files")
    text = given["text"] if given["text"].strip() else None
    if not (chosen or text):
        form.add_error(None, "Choose some files, or paste an essay or some identifiers.")
        return None
    refusal = None
    with reporting(form):
        try:
            refusal = uploads.add(
                actors.of_request(request),
                chosen,
                text,
                kind=Paper.Kind.ESSAY if given["essays"] else "",
                library_only=given["library_only"],
                look_up=given["look_up"],
            )
        except NotAnEssay as error:
            refusal = error
    if refusal:
        form.add_error("text", str(refusal))
    return refusal


def _work(request: HttpRequest, start: datetime) -> dict[str, object]:
    # What is held up or still running matters however long ago it was asked for.
    overall = progress.since(None)
    return {
        "since": start.isoformat(),
        "overall": overall,
        "counted": progress.since(start),
        "holdups": add_report.holdups(overall),
        "awaited": add_report.awaited(),
        **add_report.recent(request.GET.get("page"), overall),
    }
