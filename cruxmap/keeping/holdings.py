"""Which stored files the library still needs."""

from cruxmap.corpus.models import Document, Source
from cruxmap.jobs.models import Job

# The kinds of job whose key is a paper's id and a file's hash.
READING = ("read-pdf", "read-page")


def needed() -> dict[str, str]:
    """Each file's hash, and what it is to a user."""
    found = {}
    unread = Job.objects.filter(kind__in=READING).exclude(state=Job.State.DONE)
    for key, label in unread.values_list("key", "label"):
        found[key.rpartition(" ")[2]] = f"for the job “{label}”"
    sources = Source.objects.exclude(file_hash="").values_list("name", "file_hash", "companions")
    for name, digest, companions in sources.iterator():
        found |= {beside: f"{own}, added with {name}" for own, beside in companions.items()}
        found[digest] = name
    texts = Document.objects.exclude(file_hash="")
    for name, digest, citekey in texts.values_list("file_name", "file_hash", "paper__citekey"):
        found[digest] = f"{name}, a text of {citekey}"
    return found
