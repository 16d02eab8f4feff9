"""What can go wrong in a child process, and PDFs that bring it about. Children import this."""

import ctypes
import os
import re
import signal
import time
import zlib
from pathlib import Path


def spin(note=None):
    """Inside a regular expression, where no other thread gets a turn."""
    if note:
        Path(note).write_text(str(os.getpid()))
    re.match("(a+)+b", "a" * 100)


def swell():
    kept = []
    while True:
        kept.append(b"x" * 2**22)


def segfault(*_):
    ctypes.string_at(0)


def meet(folder, count):
    """Return this child's id once as many callers have left theirs in the folder."""
    Path(folder, str(os.getpid())).touch()
    while len(list(Path(folder).iterdir())) < count:
        time.sleep(0.01)
    return os.getpid()


def be_killed():
    os.kill(os.getpid(), signal.SIGKILL)


def break_pdfium():
    """The next PDF that this child opens ends it."""
    import pypdfium2

    pypdfium2.PdfDocument = segfault


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def raw_pdf(content=b"", forms=(), pages=1, size=(612, 792)):
    """Pages that share one content stream. Each form can draw the next, as /F."""

    def stream(words, entries=b""):
        packed = zlib.compress(words)
        head = b"<<%s/Filter/FlateDecode/Length %d>>" % (entries, len(packed))
        return head + b"stream\n" + packed + b"\nendstream"

    def resources(number):
        font = b"/Font<</T<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
        return b"/Resources<<%s/XObject<</F %d 0 R>>>>" % (font, number)

    first = 4 + len(forms)
    kids = b" ".join(b"%d 0 R" % (first + n) for n in range(pages))
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Contents 3 0 R%s>>"
    form = b"/Subtype/Form/BBox[0 0 612 792]"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, kids),
        stream(content),
        *(stream(words, form + resources(5 + n)) for n, words in enumerate(forms)),
        *[page % (*size, resources(4))] * pages,
    ]
    file, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    count = len(objects) + 1
    ending = b"xref\n0 %d\n%strailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(file) + ending % (count, table, count, len(file))


WORDS = b"BT /T 12 Tf 72 700 Td (Owls hunt by ear.) Tj ET"
# Three kilobytes, which print those words a thousand million times.
ENDLESS_PDF = raw_pdf(b"/F Do", [b"/F Do " * 10] * 9 + [WORDS])
