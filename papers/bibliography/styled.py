"""A reference list in any CSL style, which Pandoc formats.

Pandoc's sandbox does not cover its citation processor, which would download the parent that a
style names. So Pandoc is given a copy of the style with no link in it.
"""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from cruxcore.errors import Invalid
from cruxcore.text.normalize import one_line
from papers.bibliography import csl_json
from papers.bibliography.entry import Entry

LARGEST_STYLE = 2_000_000
_SECONDS = 120
# A style's macros can call each other without end.
_MEMORY = ("+RTS", "-M2g", "-K64m", "-RTS")


def write(entries: Iterable[Entry], style: bytes, output: str) -> str:
    """The whole list. `output` is Pandoc's name for its format."""
    checked = _checked(style)
    pandoc = shutil.which("pandoc")
    if not pandoc:
        raise Invalid(
            "A CSL style needs Pandoc, which is not installed where Cruxmap runs. Install it from"
            " pandoc.org, or export as APA, which is built in.",
            "style",
        )
    with TemporaryDirectory() as folder:
        Path(folder, "style.csl").write_bytes(checked)
        flags = ["--from=csljson", f"--to={output}", "--citeproc", "--csl=style.csl", "--wrap=none"]
        flags += ["--data-dir=.", "--metadata=link-bibliography:false"]
        if "--sandbox" in _run([pandoc, "--help"], folder, ""):
            flags.append("--sandbox")
        return _run([pandoc, *_MEMORY, *flags], folder, "".join(csl_json.write(entries)))


def _checked(style: bytes) -> bytes:
    if len(style) > LARGEST_STYLE:
        raise Invalid("That file is too large for a CSL style: the limit is 2 MB.", "style")
    if b"<!DOCTYPE" in style.replace(b"\0", b""):
        raise Invalid("That is no CSL style: it has a DOCTYPE, as a saved web page does.", "style")
    try:
        document = minidom.parseString(style)
        links = document.getElementsByTagNameNS("*", "link")
        for link in links:
            if link.getAttribute("rel") == "independent-parent":
                parent = one_line(link.getAttribute("href"))[:200]
                message = f"That style only points to another. Give that one instead: {parent}"
                raise Invalid(message, "style")
            if link.parentNode:
                link.parentNode.removeChild(link)
        if not document.getElementsByTagNameNS("*", "bibliography"):
            raise Invalid("That file is not a CSL style that has a bibliography.", "style")
        return document.toxml(encoding="utf-8")
    except (ExpatError, LookupError, ValueError, RecursionError) as error:
        message = f"That is no CSL style: its XML cannot be read ({error})."
        raise Invalid(message, "style") from None


def _run(command: list[str], folder: str, given: str) -> str:
    try:
        done = subprocess.run(
            command, input=given.encode(), capture_output=True, cwd=folder, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        message = f"Pandoc did not finish in {_SECONDS} seconds. Try fewer papers or another style."
        raise Invalid(message, "style") from None
    except OSError as error:
        raise Invalid(f"Pandoc could not be started: {error.strerror}.", "style") from None
    if done.returncode:
        cause = one_line(done.stderr.decode(errors="replace"))[:300]
        raise Invalid(f"Pandoc could not format the list: {cause}", "style")
    return done.stdout.decode(errors="replace")
