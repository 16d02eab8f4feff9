"""PDFs to add to a library: real papers where the sample data is present, else generated ones."""

import random
from pathlib import Path

from benchmarks.speed.works import SHARED, Work, works
from tests.support.pdfs import make_pdf

_PAPERS, _PAGES, _PARAGRAPHS_A_PAGE, _REFERENCES, _REFERENCES_A_PAGE = 26, 24, 3, 40, 15


def pdfs(folder: Path) -> list[Path]:
    """No two are alike. `folder` is where they are written, if they have to be generated."""
    if real := sorted((SHARED / "papers" / "pdf").glob("*.pdf")):
        return real
    rng, known = random.Random(0), works(1000)
    paths = [folder / f"paper-{number}.pdf" for number in range(_PAPERS)]
    for number, path in enumerate(paths):
        path.write_bytes(_paper(f"Report {number} on {known[number].title}", known, rng))
    return paths


def _paper(title: str, known: list[Work], rng: random.Random) -> bytes:
    def paragraph() -> str:
        return f"{rng.choice(known).abstract[:1200].rstrip('. ')} [{rng.randint(1, _REFERENCES)}]."

    pages = [[paragraph() for _ in range(_PARAGRAPHS_A_PAGE)] for _ in range(_PAGES)]
    entries = [
        f"[{number}] {', '.join(work.authors[:3])}. {work.title}. {work.year}."
        for number, work in enumerate(rng.sample(known, _REFERENCES), 1)
    ]
    listed = ["References", *entries]
    pages += (listed[n : n + _REFERENCES_A_PAGE] for n in range(0, len(listed), _REFERENCES_A_PAGE))
    return make_pdf(["\n\n".join(page) for page in pages], title)
