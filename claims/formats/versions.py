"""The version of a work that a passage quotes, on its way into a debate file and out of one."""

from django.utils import timezone

from claims.formats import model
from corpus.models import Passage
from cruxcore.history.log import Actor
from papers.models import Paper
from papers.record import Record, WorkId
from papers.services import export, library

# What it takes to cite it. The rest, such as an abstract or a note, is the paper's to give.
_CITED = ("type", "title", "author", "editor", "issued", "container-title", "publisher")
_PLACE = ("volume", "issue", "page", "edition", "DOI", "URL")


def described(passage: Passage) -> model.Version | None:
    if not passage.merged_from:
        return None
    record = export.version_record(passage.merged_from)
    return model.Version.model_construct(
        citekey=passage.merged_from.citekey,
        csl={name: record.csl[name] for name in (*_CITED, *_PLACE) if name in record.csl},
        identifiers=[model.Identifier.model_construct(**w._asdict()) for w in record.catalogue_ids],
    )


def stored(actor: Actor, paper: Paper, given: model.Version) -> Paper | None:
    """The library's record of this version. None where `paper` is that version itself."""
    works = [WorkId(work.scheme, work.value) for work in given.identifiers]
    for version in (paper, *paper.merged.all()):
        is_same = all(version.csl.get(name) == given.csl.get(name) for name in _CITED)
        has_id = version != paper and set(export.version_record(version).identifiers) & set(works)
        if is_same or has_id or (version != paper and version.citekey == given.citekey):
            return None if version == paper else version
    if paper.work_ids[:1] and paper.work_ids[0] in works and not paper.csl.get("container-title"):
        return None
    merged = {"merged_into": paper, "withdrawn_at": timezone.now(), "verified": paper.verified}
    version = library.create(actor, Record(given.csl), paper.kind, given.citekey, **merged)
    for work in works:
        paper.identifiers.filter(**work._asdict()).update(merged_from=version)
    return version
