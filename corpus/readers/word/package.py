"""Open a .docx, which is a zip of XML parts, without trusting it."""

import re
import zlib
from io import BytesIO
from typing import Any, TypeAlias
from zipfile import BadZipFile, ZipFile

from lxml import etree

from cruxcore import limits
from cruxcore.errors import Unreadable

Element: TypeAlias = Any

_ENTITIES = "it declares XML entities, which Word never does."
_BROKEN = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


class Package:
    """Parts are given without namespaces, in which Word's two dialects differ."""

    def __init__(self, data: bytes) -> None:
        self._allowed = limits.WORD_UNPACKED
        try:
            self._zip = ZipFile(BytesIO(data))
        except _BROKEN as error:
            raise Unreadable("it is a damaged Word document, perhaps cut short.") from error

    def part(self, name: str) -> Element:
        """The part's root, which is empty if there is no such part."""
        if name not in self._zip.namelist():
            return etree.Element("missing")
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
        )
        try:
            with self._zip.open(name) as file:
                xml = file.read(self._allowed + 1)
            self._allowed -= len(xml)
            if self._allowed < 0:
                most = limits.WORD_UNPACKED // limits.MB
                raise Unreadable(f"its text unpacks to more than {most} MB.")
            root = etree.fromstring(xml, parser)
        except (*_BROKEN, etree.XMLSyntaxError) as error:
            if "excessive depth" in str(error).lower():
                raise Unreadable(f"it is {limits.too_deep(limits.ELEMENT_NESTING)}.") from error
            if re.search("(?i)entity.*(amplification|loop)", str(error)):
                raise Unreadable(_ENTITIES) from error
            raise Unreadable(f"it is a damaged Word document: {name} cannot be read.") from error
        except RuntimeError as error:
            raise Unreadable("it is encrypted. Save it without its password.") from error
        if root.getroottree().docinfo.doctype:
            raise Unreadable(_ENTITIES)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2].rpartition(":")[2]
            for attribute, value in element.items():
                element.set(attribute.rpartition("}")[2], value)
        return root

    def targets(self, name: str) -> dict[str, str]:
        """The addresses that a part's links stand for."""
        folder, _, file = name.rpartition("/")
        links = self.part(f"{folder}/_rels/{file}.rels")
        return {link.get("Id"): link.get("Target", "") for link in links}

    def main(self) -> str:
        for link in self.part("_rels/.rels"):
            if link.get("Type", "").endswith("/officeDocument"):
                return str(link.get("Target", "")).lstrip("/")
        return "word/document.xml"


def value(element: Element, path: str) -> str | None:
    """A setting's value; "true" for one that is merely there."""
    found = element.find(path)
    return None if found is None else str(found.get("val", "true"))
