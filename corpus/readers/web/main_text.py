"""Separate a page's main text from its menus, sidebars and comments.

trafilatura says which paragraphs are the main text, but its copy of them loses links and lists of
references. So it only points: the text is taken from the page itself, from the element that holds
those paragraphs, with any references and notes that stand outside it. Doubt keeps an element.
"""

import logging
import re
import warnings
from collections import Counter
from copy import deepcopy
from typing import Any, TypeAlias

from cruxcore.text.normalize import letters, shingles, words
from papers import identifiers

with warnings.catch_warnings():
    # Its downloader, which is not used here, asks for a proxy library.
    warnings.filterwarnings("ignore", "SOCKS support")
    import trafilatura

Element: TypeAlias = Any

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("script", "style", "template", "noscript", "svg", "iframe", "select", "textarea")
_UNSEEN_TOO = ("annotation", "annotation-xml", "title", "dialog", "button")
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "dialog"}
_FURNITURE = re.compile(
    r"(?<![a-z])(?<!has-)(?<!with-)(?:nav|navbar|navigation|menu|sidebar|breadcrumbs?|cookies?"
    r"|consent|share|sharing|social|subscribe|subscription|newsletter|related-?(?:posts|articles)"
    r"|related(?![\w-])|comments?|advert|ads?|promo|toc|footer|masthead|pagination|editsection"
    r"|headerlink|sr-only|skip-link|navbox)(?![a-z])"
)
_APPARATUS = re.compile(
    r"(?:foot|end|side)notes?|references|bibliograph|ref-?list|(?<![\w-])refs\b|citation-list"
)
_APPARATUS_HEADING = re.compile(
    r"(?:\d+ )?(?:references|bibliography|works cited|sources|(?:foot|end)?notes|further reading)"
)
# It warns of each page in which it finds no main text; such a page is read whole.
logging.getLogger("trafilatura").setLevel(logging.CRITICAL)


def parts(page: Element) -> list[Element]:
    """The elements to read, in order. The page loses its furniture."""
    for element in list(page.iter(*_UNSEEN, *_UNSEEN_TOO)):
        # A button that is never closed holds the rest of the page.
        if element.tag != "button" or not element.xpath("ancestor::p | descendant::p"):
            element.drop_tree()
    body = page.find("body")
    if body is None:
        return []
    weights = _weights(page, body)
    kept = _apparatus(body)
    protected = {above for element in kept for above in (element, *element.iterancestors())}
    # Within a reference, "comment" or "related" names a part of it.
    protected.update(*(item.iter() for element in kept for item in element.iter("li", "p")))
    for element in list(body.iterdescendants("*")):
        if element not in protected and _is_furniture(element, weights, weights[body]):
            element.drop_tree()
    main = _container(body, weights)
    _trim(main, weights, protected)
    chosen = {main, *kept}
    return [
        element
        for element in body.iter("*")
        if element in chosen and chosen.isdisjoint(element.iterancestors())
    ]


def _weights(page: Element, body: Element) -> Counter[Element]:
    """How much of the main text each element holds."""
    extracted = trafilatura.extract(deepcopy(page), include_comments=False, fast=True)
    main = set(shingles(extracted or ""))
    weights: Counter[Element] = Counter()
    for element in reversed(list(body.iter("*"))):
        for text in (element.text, *(child.tail for child in element)):
            weights[element] += sum(shingle in main for shingle in shingles(text or ""))
        weights[element.getparent()] += weights[element]
    return weights


def _names(element: Element) -> str:
    return " ".join(element.get(name, "") for name in ("class", "id", "role")).lower()


def _apparatus(body: Element) -> list[Element]:
    """Lists of references and notes, known by their markup or their heading."""
    found = []
    for element in body.iterdescendants("*"):
        if _APPARATUS.search(_names(element)) and not element.xpath("ancestor-or-self::nav"):
            found.append(element)
        if element.tag in HEADINGS and _APPARATUS_HEADING.fullmatch(
            " ".join(words(element.text_content()))
        ):
            found.append(element)
            for following in element.itersiblings("*"):
                if following.tag in (*HEADINGS, "nav", "footer") or _FURNITURE.search(
                    _names(following)
                ):
                    break
                found.append(following)
    return found


def _is_furniture(element: Element, weights: Counter[Element], whole: int) -> bool:
    # A wrapper around the whole article may be called anything.
    if weights[element] * 2 > whole or element.tag in HEADINGS:
        return False
    if element.tag == "nav" or element.get("role") in _FURNITURE_ROLES:
        return True
    if element.tag in ("header", "footer", "aside", "form"):
        within = element.xpath("ancestor::article | ancestor::main | ancestor::blockquote")
        if not within and (element.tag != "header" or not weights[element] or _is_links(element)):
            return True
    hidden = element.get("hidden") is not None or re.search(
        r"display: ?none", element.get("style", "")
    )
    # A section's id is made from its heading, which may be "Social learning".
    names = element.get("class", "").lower() if weights[element] else _names(element)
    if element.tag == "section" and weights[element] and "comment" not in names:
        return bool(hidden)
    return bool(hidden or (_FURNITURE.search(names) and not element.xpath("ancestor::pre")))


def _container(body: Element, weights: Counter[Element]) -> Element:
    main = body
    while main.tag != "article":
        heavy = [child for child in main if weights[child]]
        own = any(text and text.strip() for text in (main.text, *(child.tail for child in main)))
        if own or len(heavy) != 1 or heavy[0].tag not in ("div", "main", "article", "form"):
            break
        # A heading beside the paragraphs' wrapper belongs to them.
        if any(child.tag in HEADINGS for child in main):
            break
        main = heavy[0]
    return main


def _is_links(element: Element) -> bool:
    linked = sum(len(letters(link.text_content())) for link in element.iter("a"))
    return linked * 2 > len(letters(element.text_content()))


def _trim(main: Element, weights: Counter[Element], protected: set[Element]) -> None:
    """Drop unmarked menus: rows of the site's own links, before or after all the prose."""
    for direction in (1, -1):
        for child in list(main)[::direction]:
            if not _is_links(child):
                if weights[child]:
                    break
                continue
            addresses = " ".join(link.get("href", "") for link in child.iter("a"))
            outward = "//" in addresses or identifiers.find(addresses)
            if not outward and child not in protected and child.tag not in HEADINGS:
                child.drop_tree()
