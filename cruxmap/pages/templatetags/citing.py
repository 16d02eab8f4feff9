"""The words that every page uses for a citation and its findings."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from corpus.citations.mention import Form
from corpus.models import Citation

register = template.Library()

_STATES = {
    "resolved": "Matched",
    "unverified": "In no catalogue",
    "ambiguous": "Not certain",
    "unresolved": "Not matched",
    "pending": "Waiting for a catalogue",
}
_FINDINGS = {
    "wrong-identifier": "Wrong identifier",
    "wrong-author": "Wrong author",
    "wrong-year": "Wrong year",
    "retracted": "Retracted",
}


@register.filter
def citation_state(citation: Citation) -> SafeString:
    if citation.dismissed:
        look, words = "dismissed", "Dismissed"
    elif citation.settled_by and citation.paper_id:
        look, words = "resolved", "Confirmed"
    elif citation.form == Form.ADDRESS and citation.state == Citation.State.UNRESOLVED:
        look, words = "address", "Web address"
    else:
        look, words = citation.state, _STATES[citation.state]
    return format_html('<span class="chip state {}">{}</span>', look, words)


@register.filter
def finding_name(kind: str) -> str:
    return _FINDINGS[kind]


@register.filter
def in_sentence(citation: Citation) -> SafeString:
    """The sentence, with the citing words marked unless they are most of it."""
    before, words, after = citation.sentence.partition(citation.text or citation.sentence or " ")
    if not words or len(words) > len(before + after):
        return format_html("{}", citation.sentence or citation.text)
    return format_html("{}<mark>{}</mark>{}", before, words, after)
