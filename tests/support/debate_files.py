"""Debate files: a small one for tests to vary, and a debate's own."""

import json

from claims.formats import registry


def export_debate(debate, quotes=True):
    return registry.export(debate, "json", quotes).text


def small_file(**changes):
    paper = {
        "citekey": "roy2020tea",
        "csl": {"title": "Tea and sleep in night workers", "abstract": "Tea delayed sleep. Oddly."},
        "identifiers": [{"scheme": "doi", "value": "10.1234/TEA"}],
        "tags": ["sleep"],
    }
    essay = {
        "citekey": "notes",
        "kind": "essay",
        "csl": {"title": "Notes"},
        "cites": ["roy2020tea"],
    }
    link = {
        "id": "l1",
        "kind": "supports",
        "source_paper": "roy2020tea",
        "target_claim": "c1",
        "passages": [{"quote": "Tea delayed sleep."}],
    }
    return {
        "format": "cruxmap",
        "version": 1,
        "note": "A test.",
        "papers": [paper, essay],
        "claims": [
            {"id": "c1", "text": "Tea keeps you awake.", "attributions": [{"paper": "notes"}]}
        ],
        "links": [link],
        "debates": [
            {"id": "d1", "question": "Is tea bad?", "positions": [{"label": "Yes", "claim": "c1"}]}
        ],
        **changes,
    }


def encoded(**changes):
    return json.dumps(small_file(**changes)).encode()
