"""`citations`: what a document cites."""

from argparse import Namespace

from cruxmap.cli.terminal import print_json, say
from cruxmap.corpus.citations import report
from cruxmap.errors import Invalid
from cruxmap.papers import library


def show(options: Namespace) -> None:
    paper = library.by_citekey(options.citekey)
    if not paper:
        raise Invalid(f"The library has no paper with the citekey {options.citekey!r}.")
    if options.json:
        print_json(report.of(paper))
        return
    for citation in report.rows(paper):
        cited = f" -> {citation.paper.citekey}  {citation.paper}" if citation.paper else ""
        print(f"{citation.state:10} {citation.text}{cited}")
        for finding in citation.findings:
            print(f"{'':10} {finding['kind']}: {finding['message']}")
    say(report.summary(paper) or f"No citations were found in {paper}.")
