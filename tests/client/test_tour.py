"""The example notebook, in a real kernel, against `cruxmap serve` and its example debate."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

from cruxmap.client import Client

TOUR = Path(__file__).resolve().parents[2] / "examples" / "tour.ipynb"


def test_the_tour_runs(installation, tmp_path):
    notebook = nbformat.read(TOUR, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    installation.environment["CRUXMAP_OFFLINE"] = "1"
    _, _, link = installation.serve()
    environment = installation.environment | {"CRUXMAP_URL": link, "IPYTHONDIR": str(tmp_path)}
    environment.pop("MPLBACKEND", None)

    NotebookClient(notebook, timeout=240, startup_timeout=240).execute(env=environment)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = {kind for output in outputs for kind in output.get("data", ())}
    assert {"text/html", "image/png", "image/svg+xml"} <= shown
    assert outputs[-1].text.startswith("@")
    assert link.partition("token=")[2] not in nbformat.writes(notebook)
    library = Client(link)
    [claim] = library.claims(q="practice claim notebook").id
    assert list(library.links(target_claim=claim).kind) == ["supports"]
