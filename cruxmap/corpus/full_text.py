"""Fetching a paper's PDF and reading it: two jobs, as one waits and the other computes."""

from cruxmap.corpus import documents, files, readers
from cruxmap.errors import Unreadable
from cruxmap.history.log import Actor, writing
from cruxmap.jobs.models import Job
from cruxmap.jobs.queue import enqueue
from cruxmap.papers.models import Paper


@writing()
def request(paper: Paper) -> bool:
    """Queue the paper's PDF, unless it has been tried or there is nowhere to get it."""
    paper.refresh_from_db()
    if paper.full_text != Paper.FullText.NONE or paper.withdrawn_at or not paper.arxiv_id:
        return False
    documents.set_state(paper, Paper.FullText.PENDING)
    enqueue("fetch-pdf", paper.pk, f"Fetching the PDF of {paper.short_name}")
    return True


def fetch_pdf(job: Job) -> None:
    from cruxmap.papers.enquiry import Enquiry

    paper = Paper.objects.get(pk=job.key)
    if paper.has_full_text or not paper.arxiv_id:
        return
    data = Enquiry().arxiv.pdf(paper.arxiv_id)
    if data is None:
        documents.set_state(paper, Paper.FullText.MISSING)
    else:
        key = f"{paper.pk} {files.store(data)}"
        enqueue("read-pdf", key, f"Reading the PDF of {paper.short_name}")


def read_pdf(job: Job) -> None:
    paper_id, file_hash = job.key.split()
    paper = Paper.objects.get(pk=paper_id)
    name = f"{paper.citekey}.pdf"
    try:
        reading = readers.read(files.load(file_hash), name)
    except Unreadable:
        documents.set_state(paper, Paper.FullText.UNREADABLE)
        raise
    with writing():
        paper.refresh_from_db()
        # A copy that the user added meanwhile may carry their highlights, so it stays.
        if not paper.has_full_text:
            documents.attach(Actor("Cruxmap", "look-up"), paper, reading, name, file_hash)
