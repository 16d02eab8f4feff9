"""Asking the catalogues, with their answers remembered.

An enquiry carries on past a service that is down: what that service was asked is simply left
unanswered, which is never the same as the answer "no such work".
"""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from cruxmap.errors import Unavailable
from cruxmap.papers.catalogues.arxiv import Arxiv
from cruxmap.papers.catalogues.crossref import Crossref
from cruxmap.papers.catalogues.datacite import DataCite
from cruxmap.papers.models import Answer
from cruxmap.papers.pace import SharedGate
from cruxmap.papers.record import ARXIV, DOI, Record, WorkId

# New works take a day to appear in the catalogues, so "none" is believed for less long.
_KEEP_FOUND, _KEEP_NONE = timedelta(days=30), timedelta(hours=12)
_BATCH = 100


class Enquiry:
    def __init__(self, report: Callable[[str], None] = lambda message: None) -> None:
        gate = SharedGate()
        self.arxiv = Arxiv(settings.ARXIV_URL, gate)
        self._crossref = Crossref(settings.CROSSREF_URL, gate, settings.CONTACT_EMAIL)
        self._datacite = DataCite(settings.DATACITE_URL, gate)
        self._report = report
        # Why some question went unanswered, if one did.
        self.trouble: Unavailable | None = None

    def records(self, works: Iterable[WorkId]) -> dict[WorkId, Record | None]:
        """Each work's record, or None if there is no such work. Unanswered ones are left out."""
        answers = {work: _recall(str(work)) for work in works}
        unknown = [work for work, answer in answers.items() if answer is None]
        preprints = [work for work in unknown if work.scheme == ARXIV]
        for start in range(0, len(preprints), _BATCH):
            answers |= self._preprints(preprints[start : start + _BATCH])
        answers |= {work: self._registered(work) for work in unknown if work.scheme == DOI}
        return {w: next(iter(found), None) for w, found in answers.items() if found is not None}

    def _preprints(self, works: list[WorkId]) -> dict[WorkId, list[Record]]:
        self._report(f"Asking arXiv for {len(works)} record{'s' * (len(works) > 1)}")
        try:
            found = self.arxiv.fetch([work.value for work in works])
        except Unavailable as error:
            self.trouble = self.trouble or error
            return {}
        return {work: _remember(str(work), [found.get(work.value)]) for work in works}

    def _registered(self, work: WorkId) -> list[Record] | None:
        self._report(f"Asking Crossref for {work}")
        try:
            record = self._crossref.fetch(work.value) or self._datacite.fetch(work)
        except Unavailable as error:
            self.trouble = self.trouble or error
            return None
        return _remember(str(work), [record])


def _key(question: str) -> str:
    return hashlib.sha256(question.encode()).hexdigest()


def _remember(question: str, found: Iterable[Record | None]) -> list[Record]:
    records = [record for record in found if record]
    values = {"records": [asdict(record) for record in records], "answered_at": timezone.now()}
    Answer.objects.update_or_create(question=_key(question), defaults=values)
    return records


def _recall(question: str) -> list[Record] | None:
    answer = Answer.objects.filter(question=_key(question)).first()
    if not answer:
        return None
    if timezone.now() - answer.answered_at > (_KEEP_FOUND if answer.records else _KEEP_NONE):
        return None
    return [_record(stored) for stored in answer.records]


def _record(stored: dict[str, Any]) -> Record:
    for name in ("identifiers", "versions"):
        stored[name] = tuple(WorkId(*work) for work in stored[name])
    return Record(**stored)
