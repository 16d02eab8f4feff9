"""Unpaywall, which knows where an open copy of a DOI's work is. It needs the user's email."""

from urllib.parse import quote

from cruxcore.errors import Unavailable
from papers.http import catalogue_client

_NAME = "Unpaywall"


class Unpaywall:
    def __init__(self, base_url: str, gate: catalogue_client.Gate, email: str) -> None:
        self._base_url = base_url.rstrip("/")
        self._gate = gate
        self._email = email

    def pdf_addresses(self, doi: str) -> list[str]:
        """The addresses of the work's open PDFs, best first. Anybody may have supplied them."""
        url = f"{self._base_url}/v2/{quote(doi)}"
        with self._gate.turn("unpaywall") as turn, catalogue_client.expecting_records(_NAME):
            reply = catalogue_client.get(
                _NAME, url, catalogue_client.JSON, {"email": self._email}, turn
            )
            # Its own 404 can be a web page, and no more is lost by believing it than a PDF.
            if reply.status == 404 and not reply.from_elsewhere:
                return []
            if reply.status == 422:
                raise Unavailable(f"{_NAME} did not accept the address in CRUXMAP_EMAIL.")
            work = reply.json()
            places = [work["best_oa_location"], *(work.get("oa_locations") or ())]
            addresses = (place.get("url_for_pdf") for place in places if place)
            return list(dict.fromkeys(str(address) for address in addresses if address))
