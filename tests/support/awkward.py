"""A library in which every text that a person can supply is also code in some format.

Wherever such a text is taken for code, the result has "boom" in its name.
"""

import json
from types import SimpleNamespace

from claims.services import (
    claims,
    debates,
    decisions,
    definitions,
    publications,
    tagging,
    withdrawal,
)
from corpus.ingest import add_source
from corpus.models import Citation
from corpus.services import passages
from cruxcore.history.log import Actor
from cruxcore.jobs.models import Job
from cruxmap.accounts import tokens
from cruxmap.accounts.models import User
from papers.models import Paper
from papers.record import Record
from papers.services import editing, library, merging
from tests.support.argument import post
from tests.support.library import add_file, run_jobs

MARKUP = "=\"'><boom>\" onboom=\"1' onboom='1 </title></textarea>]]><boom/>"
SCRIPT = "javascript:boom()"
TEXT = (
    f"{MARKUP} &lt;&boom; [a]({SCRIPT}) \\input{{boom}} $\\input boom$ $^^5cboom$ ^^7d }}}} % "
    "[boom]: #boom @[boom] /* // {boom: 1}"
    "\r\nX-Boom: 1\r\n\r\nER  - \nTY  - BOOM\n@boom{a,}\n\n===\n# boom\n  + <boom>\u2028=boom()"
)
_FIELDS = (
    *("title", "abstract", "container-title", "collection-title", "publisher", "publisher-place"),
    *("volume", "issue", "number", "page", "edition", "genre", "language", "note", "ISBN", "ISSN"),
)


def fill(api):
    user = User.objects.create(username=MARKUP, first_name=MARKUP, role=User.Role.EDITOR)
    tokens.issue(tokens.owner(), MARKUP)
    actor = Actor(user.username, MARKUP)

    def paper(address, citekey):
        people = [{"family": TEXT, "given": TEXT, "suffix": TEXT}, {"literal": TEXT}]
        csl = dict.fromkeys(_FIELDS, TEXT) | {"author": people, "editor": people, "DOI": TEXT}
        csl |= {"type": "article-journal", "URL": address, "issued": {"date-parts": [[2020]]}}
        csl["custom"] = {"arxiv_category": TEXT, "journal_ref": TEXT}
        made = library.create(actor, Record(csl), "research")
        library.change(actor, made, {"citekey": citekey})
        editing.edit(actor, made, tags=[TEXT])
        return made

    study, twin = (
        paper(SCRIPT, "=boom()'&$^^5cboom[]*_~:@"),
        paper(f"https://a.example/{MARKUP}", "@b"),
    )
    merging.pair(actor, study, twin, TEXT)
    essay = add_file(f"{TEXT}.txt", f"{MARKUP}\n\nIt says {TEXT} (Boom 2020).\n", "essay").paper
    page = add_file(
        "page.html",
        "<html><title>&lt;boom&gt;</title><script>boom()</script><p onboom='1'>A "
        f"<a href='{SCRIPT}'>link</a> and &lt;boom&gt;.</p><svg onboom='1'><boom/></svg>",
        "essay",
    ).paper
    listed = [{"id": MARKUP, "citation-key": TEXT, "type": "book", "title": f"A {MARKUP}"}]
    add_file("list.json", json.dumps(listed))
    book = Paper.objects.get(csl__type="book")
    add_file(f"{MARKUP}.pdf", b"%PDF-1.4 <boom>")
    add_source.add_text(actor, f"{MARKUP} was pasted. It is a short note.")
    run_jobs()
    for cited, state in ((study, "resolved"), (None, "unresolved")):
        Citation.objects.create(
            citing=essay,
            document=essay.documents.get(),
            end=len(MARKUP),
            text=TEXT,
            sentence=TEXT,
            written={"title": TEXT, "url": SCRIPT},
            paper=cited,
            state=state,
        )
    for state in (Job.State.FAILED, Job.State.WAITING):
        Job.objects.create(kind="look-up", key=state, label=TEXT, message=TEXT, state=state)

    debate = debates.create(actor, TEXT, description=TEXT, note=TEXT)
    child = debates.create(actor, f"{TEXT} 2", parent=debate)
    details = dict.fromkeys(claims.DETAILS, TEXT)
    yes, no, reason, doubt = (claims.create(actor, f"{TEXT} {n}", **details) for n in range(4))
    for question, claim in ((debate, yes), (debate, no), (child, reason)):
        debates.add_position(actor, question, claim, TEXT)
    quote = passages.quote(actor, essay, f"It says {MARKUP}")
    step = tagging.tag(actor, reason, "supports", yes, note=TEXT)
    for source, kind, target in (
        (no, "rebuts", yes),
        (doubt, "undercuts", step),
        (twin, "rebuts", reason),
        (page, "supports", no),
        (book, "qualifies", no),
    ):
        tagging.tag(actor, source, kind, target, note=TEXT)
    found = tagging.tag(
        actor, study, "supports", reason, passage=passages.quote(actor, study, MARKUP)
    )
    tagging.tag(actor, essay, "rebuts", no, passage=quote)
    for subject in (yes, found):
        tagging.attribute(actor, subject, essay, passage=quote)
    for claim, sense in ((yes, TEXT), (no, f"{TEXT} 2")):
        definitions.use(actor, claim, definitions.create(actor, MARKUP, sense, essay, MARKUP))
    decisions.create(actor, TEXT, claims=[reason], **dict.fromkeys(decisions.DETAILS, TEXT))
    claims.edit(actor, yes, scope=MARKUP)
    withdrawal.withdraw(actor, tagging.tag(actor, doubt, "rebuts", no), TEXT)
    offer = {"kind": "claim", "paper": essay.citekey, "quote": MARKUP, "reason": TEXT}
    post(api, "suggestions", method="skimmer", text=f"{TEXT} 5", **offer)
    publications.publish(actor, debate)
    return SimpleNamespace(debate=debate, study=study, essay=essay, page=page, claim=yes)
