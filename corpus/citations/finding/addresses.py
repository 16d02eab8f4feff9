"""Web addresses that hold no identifier, where they are offered as sources."""

import re
from dataclasses import replace

from corpus.citations.finding import nearby_details
from corpus.citations.finding.marked_text import Sheet
from corpus.citations.mention import Form
from papers import identifiers

_PIECE = r"""(?:[^\s<>()\[\]{}"“”‘’—]|\([^\s()]{1,60}\))"""
# Without a scheme it needs a path and a familiar ending, or "and/or" and file names would pass.
BARE = re.compile(
    r"(?<![\w@./-])(?:https?://[\w-]|www\.[\w-]|(?:[a-z0-9-]{1,40}\.){1,4}"
    r"(?:com|org|net|edu|gov|int|io|ai|pub|dev|blog|info|co|uk|de|fr|eu|ca|au|ch|nl|me)/)"
    rf"{_PIECE}{{1,500}}(?<![.,;:!?'*_])"
)
_NOT_A_SOURCE = re.compile(
    r"""(?ix) \.(?:png|jpe?g|gif|svg|webp|avif|ico|css|js|mp[34]|rss)(?:[?\#]|\Z)
    | /(?:share[rd]?|sharing|shareArticle|intent|submit|subscribe|unsubscribe|sign-?(?:in|up)
        |log-?in|register|account|tags?|category|categories|authors?|profile|users?|about|contact
        |privacy|terms|tos|cookies?|feed|rss|search|donate|cart|comments?)(?:[/?.\#]|\Z)
    | [?&](?:share|action=share|replytocom)
    | //(?:localhost|[\d.]{7,15}|(?:www\.)?example\.(?:com|org|net))(?:[:/]|\Z)
    | //(?:www\.)?(?:orcid\.org|creativecommons\.org|patreon\.com|linkedin\.com/in|wa\.me|t\.me)/
    | //(?:www\.)?(?:twitter|x|facebook|instagram|github)\.com/[^/]{1,60}/?\Z
    | /@[^/]{1,60}/?\Z"""
)
_FRONT_PAGE = re.compile(r"(?i)https?://[^/?#]{1,200}/?(?:index\.\w{3,4})?(?:[?#].{0,500})?")
_NAVIGATION = re.compile(
    r"(?i)\W{0,3}(?:home|next|previous|prev|older|newer|back|top|menu|share|tweet|subscribe|reply"
    r"|comments?|permalink|edit|print|follow(?: me| us)?|sign (?:in|up)|log in)(?: posts?| page)?"
    r"\W{0,3}|\W{0,5}"
)


def complete(address: str) -> str:
    return address if re.match(r"(?i)https?://", address) else f"https://{address}"


def mark(sheet: Sheet) -> None:
    for start, end, url in sheet.reading.links:
        if not _is_source(url) or _NAVIGATION.fullmatch(sheet.text[start:end].strip()):
            continue
        if sheet.owners(start, end):
            continue
        written = nearby_details.of_link(sheet, start, end)
        # A link to a site's front page says who someone is, unless it is given as a work.
        if written.title or written.authors or not _FRONT_PAGE.fullmatch(url):
            sheet.add(Form.ADDRESS, start, end, replace(written, url=url))
    for address in BARE.finditer(sheet.text):
        url = complete(address[0])
        if _is_source(url) and not sheet.owners(*address.span()):
            start, written = nearby_details.before(sheet, *address.span())
            if written.title or written.authors or not _FRONT_PAGE.fullmatch(url):
                sheet.add(Form.ADDRESS, start, address.end(), replace(written, url=url))


def _is_source(url: str) -> bool:
    web = re.match(r"(?i)https?://[^/]", url)
    return bool(web) and not _NOT_A_SOURCE.search(url) and not identifiers.find(url)
