"""Turn a text file's bytes into clean characters, however it was saved."""

import codecs
import re
import unicodedata
from contextlib import suppress

from cruxmap.errors import Unreadable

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
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# The detector knows many rarer encodings, and given a short file it often picks one of them.
_LEGACY = (
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 iso8859_2 koi8_r cp866 "
    "mac_roman cp932 euc_jp gb18030 big5 euc_kr"
)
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
# What other encodings look like when they are read as Windows-1252.
_NOT_WESTERN = re.compile(r"[À-ÿ]{4}|[^\W\d][¡-¬¯-³µ¶¸¹»-¿ƒˆ‰˜™†‡‹›][a-z]|[a-z][ŠŒŽŸÀ-Þ][a-z]")


def decode(data: bytes, declared: str = "") -> str:
    """The file's text. Raises `Unreadable`, saying what the file looks like, if it is not text.

    A declared encoding counts only if the bytes are not Unicode: saving a page often changes them.
    """
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, data[:_SAMPLE], re.DOTALL):
            raise Unreadable(f"it looks like {kind}. Save it as text, .docx or PDF.")
    text = _COLOUR.sub("", _characters(data, declared))
    sample = text[:_SAMPLE].rstrip("\x00") or text[:_SAMPLE]
    if len(_NOT_TEXT.findall(sample)) > 2 + len(sample) // 25:
        raise Unreadable("it looks like binary data, not text.")
    return clean(text)


def clean(text: str) -> str:
    """The text with plain line ends and spaces, composed accents, and nothing invisible."""
    text = _LINE_END.sub("\n", text).replace("\u2029", "\n\n")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACE.sub(" ", text)))


def _characters(data: bytes, declared: str) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    # Without a mark, UTF-16 shows by the zero byte of each space and Latin letter.
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    if max(even, odd) > 4 * min(even, odd) + 2 + min(len(data), _SAMPLE) // 50:
        return data.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    text = data.decode("utf-8-sig", "surrogateescape")
    stray = len(re.findall("[\udc80-\udcff]", text))
    if not stray:
        return text
    with suppress(LookupError, ValueError):
        # As in a browser, Latin-1 means Windows-1252, which is tried below.
        if not re.fullmatch("utf.*|iso8859-1|.*escape", codecs.lookup(declared).name):
            return data.decode(declared)
    # Mostly UTF-8, with a few characters pasted in from a Windows program.
    if len(re.findall("[\x80-\ud7ff]", text)) >= stray:
        return re.sub("[\udc80-\udcff]", lambda m: _windows(bytes([ord(m[0]) - 0xDC00])), text)
    text = _windows(data)
    # A detector often mistakes English with a few accents, so it only gets the doubtful files.
    doubts = len(_NOT_WESTERN.findall(text)) + text.count("\ufffd")
    if doubts * 30 <= stray and re.search("[A-Za-z]{2}", text):
        return text
    from charset_normalizer import from_bytes

    guess = from_bytes(data, cp_isolation=_LEGACY.split()).best()
    return str(guess) if guess else text


def _windows(data: bytes) -> str:
    return data.decode("cp1252", "replace")
