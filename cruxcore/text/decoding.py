"""Turn a text file's bytes into clean characters, or say how to save it."""

import math
import re
import unicodedata

from cruxcore.errors import Unreadable

_SIGNATURES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|....ftypheic": "an image",
    rb"PK\x03\x04.*epub\+zip": "an EPUB book",
    rb"PK\x03\x04|PK\x05\x06": "a zip archive",
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Office document",
    rb"\{\\rtf": "a Rich Text document",
    rb"%!PS": "a PostScript file",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"ID3[\x02-\x04]|OggS\x00|fLaC|RIFF....(WAVE|AVI )|\x00...ftyp": "sound or video",
    rb"\x7fELF|MZ\x90\x00": "a program",
    rb"SQLite format 3\x00": "a database",
    rb"Salted__|age-encryption\.org/|-----BEGIN PGP MESSAGE": "an encrypted file",
}
# Almost any bytes decode as Windows-1252. The library's measure of garbled text is under 0.2 for
# Western prose, and over 1 for Polish, Russian or Chinese in their older encodings.
_MOST_GARBLED = 0.3
_SAMPLE = 65536
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}[mK]")
# This and _INVISIBLE begin with a set of characters, which is found several times faster.
_LINE_END = re.compile("[\r\x0b\x0c\x85\u2028](?:(?<=\r)\r*+\n)?")
_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
# The joiners U+200C and U+200D stay: Persian, Indic scripts and emoji need them.
_INVISIBLE = re.compile(
    "[\xad\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ufeff\ufffe\uffff\ud800-\udfff](?:(?<=\xad)\n)?"
)


def decode(data: bytes, declared: str = "") -> str:
    """The file's cleaned text. Raises `Unreadable`, saying what it looks like, if it has none."""
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, data[:_SAMPLE], re.DOTALL):
            raise Unreadable(f"it looks like {kind}. Save it as text, .docx or PDF.")
    text = _COLOUR.sub("", exact_text(data, declared))
    sample = text[:_SAMPLE].rstrip("\x00") or text[:_SAMPLE]
    if len(_NOT_TEXT.findall(sample)) > 2 + len(sample) // 25:
        raise Unreadable("it looks like binary data, not text.")
    return clean(text)


def clean(text: str) -> str:
    """The text with plain line ends and spaces, composed accents, and nothing invisible."""
    text = _LINE_END.sub("\n", text).replace("\u2029", "\n\n")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACE.sub(" ", text)))


def exact_text(data: bytes, declared: str = "") -> str:
    """The characters as saved, in Unicode or Windows-1252. Every reader decodes through this.

    A page's declared encoding stands in for Windows-1252 only: saving a page often makes it UTF-8.
    """
    from charset_normalizer import from_bytes
    from charset_normalizer.constant import IANA_SUPPORTED
    from charset_normalizer.utils import iana_name

    legacy = iana_name(declared, strict=False)
    # As in a browser, Latin-1 and ASCII mean Windows-1252.
    if legacy not in IANA_SUPPORTED or legacy.startswith(("utf", "latin_1", "ascii")):
        legacy = "cp1252"
    # Without zero bytes to show for it, UTF-16 with no mark would be a reading of any file.
    unmarked = ["utf_16_le", "utf_16_be"] if b"\0" in data else []
    encodings = ["utf_8", "utf_16", "utf_32", *unmarked, legacy]
    # With its usual threshold, the library drops valid UTF-8 that is dense with symbols.
    found = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    best = found.best()
    if best and best.encoding == legacy:
        best = next((one for one in found if "utf_8" in one.could_be_from_charset), best)
    if not best or (best.encoding == "cp1252" and best.chaos > _MOST_GARBLED):
        raise Unreadable(
            "it is binary data, or text that is not UTF-8, UTF-16 or Windows-1252; "
            "if it is text, save it as UTF-8."
        )
    return str(best)
