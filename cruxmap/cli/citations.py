"""`citations`: what a document cites, and what is wrong with it."""

from argparse import Namespace
from textwrap import shorten

from corpus.citations import candidate, report
from cruxmap.cli.lookups import paper_named
from cruxmap.cli.terminal import print_json, say

_INDENT = " " * 12


def show(options: Namespace) -> None:
    paper = paper_named(options.citekey)
    if options.json:
        print_json(report.of(paper))
        return
    audit = report.audit(paper)
    for citation in audit.works:
        print(f"{citation.state:12}{shorten(citation.text, 100, placeholder='…')}")
        if citation.paper:
            print(f"{_INDENT}= {citation.paper.citekey}  {citation.paper}")
        for possible in [] if citation.paper else candidate.ranked(citation)[:3]:
            print(f"{_INDENT}? {possible}")
        for finding in report.findings(citation):
            print(f"{_INDENT}! {finding['kind']}: {finding['message']}")
    say(audit.verdict)
