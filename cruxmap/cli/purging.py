"""`cruxmap purge`."""

from argparse import Namespace

from cruxmap.accounts import actors
from cruxmap.cli.lookups import paper_named
from cruxmap.cli.terminal import say
from cruxmap.maintenance import purge as maintenance_purge


def purge(options: Namespace) -> None:
    paper = paper_named(options.citekey)
    if options.yes:
        done, warning = maintenance_purge.purge(actors.of_command(), paper)
        _show(done, "Destroyed")
        say(f"Purged {paper.citekey}. {warning}".strip())
    else:
        _show(maintenance_purge.plan(paper), "Would be destroyed for good")
        say("Nothing was changed. Add --yes to purge it.")


def _show(plan: maintenance_purge.Plan, heading: str) -> None:
    sections = {
        heading: plan.goes or ["Nothing."],
        "Stays": plan.stays,
        "Claims that repeat the text": [f"{c.pk}: {c}" for c in plan.verbatim_claims],
        "Papers described by its citations": [f"{p.citekey}: {p}" for p in plan.stubs],
    }
    for name, lines in sections.items():
        if lines:
            print(f"{name}:", *lines, sep="\n  ")
