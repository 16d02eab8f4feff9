"""Citations in a known state, whatever the finder would make of their text."""

from corpus.citations.mention import Written
from corpus.models import Citation, Document
from cruxcore.history import log
from papers import names
from papers.models import Paper, title_key
from tests.support.library import OWNER, make_paper


def make_text(title, text, kind="essay"):
    paper = make_paper(title, kind=kind)
    log.create(OWNER, Document(paper=paper, format="text", text=text))
    Paper.objects.filter(pk=paper.pk).update(full_text="stored")
    paper.refresh_from_db()
    return paper


def cite(citing, words, paper=None, title="", author="", url="", **values):
    """A citation at the last place where the text has these words. Its sentence is their line."""
    document = citing.documents.get()
    start = document.text.rindex(words)
    written = Written(title=title, authors=(names.split_name(author),) if author else (), url=url)
    values.setdefault("state", "resolved" if paper else "unresolved")
    return Citation.objects.create(
        citing=citing,
        document=document,
        start=start,
        end=start + len(words),
        text=words,
        sentence=document.text.split("\n")[document.text.count("\n", 0, start)],
        written=written.to_json(),
        title_key=title_key(title),
        paper=paper,
        **values,
    )
