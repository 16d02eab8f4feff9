"""How a file for another tool names a paper, where it has only a line of text to do so."""

from claims.formats import model
from cruxcore.text.normalize import one_line
from papers.names import byline
from papers.record import year_of


def short_name(paper: model.Paper | model.Version) -> str:
    """Such as "Roy and Ito 2021", or the title of a work without authors."""
    if names := byline(paper.csl):
        return one_line(f"{names} {year_of(paper.csl) or ''}")
    return title(paper) or paper.citekey


def title(paper: model.Paper | model.Version) -> str:
    return one_line(str(paper.csl.get("title", "")))


def described(paper: model.Paper) -> str:
    """The short name with the title, and a warning if the paper is retracted."""
    parts = dict.fromkeys(part for part in (short_name(paper), title(paper)) if part)
    return ": ".join(parts) + " (retracted)" * paper.retracted
