"""The sentences of a paper that might be quoted as its finding for a claim.

They are those closest in words, with the paper's own results moved up and its reports of other
work moved down. A person chooses among them, so the rules err towards offering something.
"""

import re

from corpus.factcheck.closeness import Index
from corpus.factcheck.report import Excerpt, indexed
from corpus.models import Document
from corpus.services import documents
from cruxcore.text import normalize
from papers.models import Paper

_CONSIDERED = 60
_RESULT = re.compile(
    r"\b(?:we (?:\w+ ){0,2}(?:find|found|show|showed|demonstrate|observe|conclude|report|prove)d?"
    r"|(?:results?|findings?|experiments?|analys[ie]s|data|evidence) (?:\w+ ){0,2}"
    r"(?:show|suggest|indicate|reveal|demonstrate|confirm|support)(?:s|e?d)?"
    r"|significant(?:ly)?|associated with)\b",
    re.IGNORECASE,
)
_OTHERS = re.compile(
    r"\bet al\b|\[\d{1,3}[,\]–-]|[A-Z]\w+,? \(?(?:19|20)\d\d[a-z]?[;)]"
    r"|\b(?:[Pp]rior|[Pp]revious|[Ee]arlier) (?:work|stud|research)"
)
_QUESTION = re.compile(r"\?\W*\Z")
_SENTENCE = re.compile(r"[.!][\W\d]*\Z")
_RESULT_WEIGHT, _ABSTRACT_WEIGHT, _OTHERS_WEIGHT, _FRAGMENT_WEIGHT = 1.5, 1.25, 0.5, 0.5


def closest(paper: Paper, words: str, limit: int) -> list[Excerpt]:
    """Best first. Where too few share any words, the abstract's sentences make up the number."""
    abstract = Document(format=Document.ABSTRACT, text=paper.abstract)
    held = documents.current(paper)
    source = held if held and held.text else abstract
    offers = [*_ranked(source, words, paper.abstract), *_ranked(abstract, words, paper.abstract)]
    offers += _opening(abstract if paper.abstract else source)
    title = normalize.letters(paper.title)
    found: dict[str, Excerpt] = {}
    for excerpt in offers:
        letters = normalize.letters(excerpt.text)
        if letters not in title and not _is_heading(excerpt) and not _QUESTION.search(excerpt.text):
            found.setdefault(letters, excerpt)
    return list(found.values())[:limit]


def _ranked(document: Document, words: str, abstract: str) -> list[Excerpt]:
    summary = normalize.letters(abstract)
    scores = {}
    for start, end, score in _index(document).closest(words, _CONSIDERED):
        text = Excerpt(document, start, end).text
        in_abstract = normalize.letters(text) in summary
        scores[start, end] = score * _weight(text) * (_ABSTRACT_WEIGHT if in_abstract else 1)
    return [Excerpt(document, *span) for span in sorted(scores, key=lambda span: -scores[span])]


def _opening(document: Document) -> list[Excerpt]:
    first = (Excerpt(document, *span) for span in _index(document).spans[:_CONSIDERED])
    return sorted(first, key=lambda excerpt: -_weight(excerpt.text))


def _weight(sentence: str) -> float:
    weight = _RESULT_WEIGHT if _RESULT.search(sentence) else 1.0
    weight *= _OTHERS_WEIGHT if _OTHERS.search(sentence) else 1
    return weight * (1 if _SENTENCE.search(sentence) else _FRAGMENT_WEIGHT)


def _is_heading(excerpt: Excerpt) -> bool:
    sections = excerpt.document.sections
    return any(start <= excerpt.start and excerpt.end <= end for start, end, _ in sections)


def _index(document: Document) -> Index:
    return indexed(document.text, tuple(start for start, *_ in document.sections))
