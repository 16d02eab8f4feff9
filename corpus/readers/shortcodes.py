"""Take out of Markdown what is meant for Quarto, Hugo, Zola or Jekyll, and not for a reader."""

import re

_LISTING = re.compile(
    r"(?m)^[ \t]*+(?:\{%-?|\{\{[<%]) *"
    r"(?:highlight +(\w+)|(?:end|/ ?)highlight)[^{}\n]{0,100}\}\}?[ \t]*$"
)
_CITE = re.compile(r"\{% *cite +([\w:. -]{1,300}?)(?: +--?\w[^{}%]{0,200})? *%\}")
_SHORTCODE = re.compile(
    r"\{\{<[^{}]{1,1000}?>\}\}|\{\{%[^{}]{1,1000}?%\}\}|\{%-? *[a-z][^{}]{0,1000}?%\}"
    # A variable or a call. Double braces around other words are BibTeX's or LaTeX's.
    r"""|\{\{-? *(?:(?:site|page)\.|[a-z_]{2,40}\(|["'][^{}|]{1,300}\|)[^{}]{1,1000}\}\}"""
    # Kramdown's table of contents replaces the item above it.
    r"|^[-*1]\.? .{0,100}\n[ \t]*\{: ?toc ?\}|\{:[:/]? ?[.#a-z][^{}\n]{0,200}\}",
    re.MULTILINE,
)


def remove(body: str) -> str:
    """What a pair of shortcodes encloses stays. A listing becomes a fence, a citation Pandoc's."""
    body = _LISTING.sub(lambda listing: f"```{listing[1] or ''}", body)
    body = _CITE.sub(lambda cite: f"[{'; '.join(f'@{key}' for key in cite[1].split())}]", body)
    return _SHORTCODE.sub("", body)
