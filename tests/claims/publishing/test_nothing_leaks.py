"""Whatever people do to a library, no private word leaves it.

Each private text is marked with a word of its own. Those of drafts start with `zqdraft`, those of a
draft's references with `zqcited`, and those made in a debate that stays private with `zqclosed`.
"""

import json
import random
import re
from contextlib import suppress
from itertools import count

import pytest

from claims.drafting import moves, sources
from claims.formats import bibliographies, importing, registry
from claims.models import Claim, Link
from claims.services import claim_merging, claims, definitions, publications, tagging, withdrawal
from corpus.citations import review
from corpus.ingest import add_source
from corpus.services import files, passages
from cruxcore.errors import CruxmapError
from cruxcore.history.log import Actor
from papers.models import Merge, Paper
from papers.services import merging
from tests.support.library import make_debate, make_paper, run_jobs
from tests.support.prose import paragraph
from tests.support.sites import exports, public_pages

MARK = re.compile(r"zq(?:draft|cited|closed)\d+", re.IGNORECASE)


class Lab:
    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count()
        self.open = [make_debate(f"Is {what} good?", f"{what} is good.")[0] for what in "AB"]
        self.open.append(make_debate("Is C?", "C is good.", parent=self.open[0])[0])
        self.closed, answer = make_debate(f"Is {self.mark('closed')} so?", self.line("closed"))
        self.closed_answer = answer.claim
        # For each draft's source: its text, its sentences and the marks of its references.
        self.drafts, self.may_be_asked = {}, set()
        self.add_essay()
        self.add_draft()

    @property
    def actor(self):
        return Actor("owner")

    def mark(self, kind):
        return f"zq{kind}{next(self.numbers)}"

    def line(self, kind=""):
        words = paragraph(self.random.random(), 1)
        return f"{words[:-1]} {self.mark(kind)}." if kind else words

    def pick(self, rows):
        return self.random.choice(list(rows))

    def claim(self):
        return self.pick(Claim.objects.active().order_by("pk"))

    def draft(self):
        source = self.pick(self.drafts)
        source.refresh_from_db()
        return source, source.paper.merged_into or source.paper, *self.drafts[source]

    def add(self, name, text, **how):
        source = add_source.add_file(self.actor, name, files.store(text.encode()), "essay", **how)
        run_jobs()
        return source

    def essay(self, kind, cited):
        lines = [self.line(kind) for _ in range(6)]
        body = f"I argue that {lines[0].lower()}\n\n" + "".join(
            f"## {lines[n]}\n\n{lines[n + 1]} It was shown (Roy, 2019).\n\n" for n in (1, 3)
        )
        references = f"Roy, M. (2019). Otters and {cited} at dusk. *Rivers*, 3, 1-9."
        return f"# {lines[5][:-1]}\n\n{body}## References\n\n{references}\n", lines[1:5]

    def add_essay(self):
        self.add(f"essay{next(self.numbers)}.md", self.essay("", "herons")[0])
        make_paper(self.line())

    def add_draft(self):
        text, lines = self.essay("draft", cited := self.mark("cited"))
        source = self.add(f"{self.mark('draft')}.md", text, library_only=True)
        self.drafts[source] = text, lines, cited

    def add_its_next_version_unmarked(self):
        _, _, text, lines, cited = self.draft()
        longer = text.replace("## References", f"{self.line('draft')}\n\n## References")
        self.drafts[self.add("v2.md", longer)] = longer, lines, cited

    def draft_a_map_from_it(self):
        debate = self.pick(self.open)
        sources.add(debate, [self.draft()[0]])
        run_jobs()
        moves.accept_all(self.actor, debate)

    def quote_it(self):
        _, paper, _, lines, _ = self.draft()
        quote, claim = passages.quote(self.actor, paper, self.pick(lines)), self.claim()
        tagging.tag(self.actor, paper, "supports", claim, passage=quote)
        tagging.attribute(self.actor, claim, paper, passage=quote)

    def use_its_words(self):
        line, debate = self.pick(self.draft()[3]), self.pick([None, *self.open])
        claim = claims.create(self.actor, line, debate=debate)
        tagging.tag(self.actor, claim, "rebuts", self.claim(), note=line, debate=debate)

    def define_from_it(self):
        _, paper, _, lines, _ = self.draft()
        sense = definitions.create(self.actor, "otter", self.pick(lines), paper)
        definitions.use(self.actor, self.claim(), sense)

    def allow_its_look_ups(self):
        _, paper, *_ = self.draft()
        # A merged paper has the references of both.
        for source, (_, _, cited) in self.drafts.items():
            source.refresh_from_db()
            if paper in (source.paper, source.paper.merged_into):
                self.may_be_asked.add(cited)
        review.set_library_only(self.actor, paper, False)

    def object_in_the_private_debate(self):
        claim = claims.create(self.actor, self.line("closed"), debate=self.closed)
        note = self.line("closed")
        tagging.tag(self.actor, claim, "rebuts", self.claim(), note=note, debate=self.closed)

    def add_a_reason(self):
        debate = self.pick(self.open)
        claim = claims.create(self.actor, self.line(), debate=debate)
        tagging.tag(self.actor, claim, "supports", self.claim(), debate=debate)

    def link(self):
        # To put a work forward as evidence is to choose that it is named.
        papers = Paper.objects.listed().exclude(title__contains="zqcited").order_by("pk")
        source = self.pick([self.claim(), self.closed_answer, self.pick(papers)])
        tagging.tag(self.actor, source, self.pick(["supports", "rebuts"]), self.claim())

    def withdraw_a_link(self):
        if links := list(Link.objects.active().order_by("pk")):
            withdrawal.withdraw(self.actor, self.pick(links))

    def merge_papers(self):
        kept, absorbed = self.random.sample(list(Paper.objects.listed().order_by("pk")), 2)
        merging.accept(self.actor, merging.pair(self.actor, kept, absorbed), kept)

    def undo_a_merge(self):
        if merge := Merge.objects.filter(state=Merge.State.MERGED).last():
            merging.undo(self.actor, merge)

    def merge_claims(self):
        duplicate, kept = self.claim(), self.claim()
        # To word an open debate's position so would be to choose that it leaves.
        if "zqclosed" not in kept.text or not duplicate.positions.exists():
            claim_merging.merge(self.actor, duplicate, kept)

    def import_a_whole_file(self):
        debate = self.pick([*self.open, self.closed])
        file = registry.export(debate, "json", include_private=True).text
        importing.import_file(self.actor, file.encode(), "whole.json")

    def publish(self):
        publications.publish(self.actor, self.pick(self.open))


STEPS = [
    *(Lab.add_essay, Lab.add_draft, Lab.add_its_next_version_unmarked, Lab.draft_a_map_from_it),
    *(Lab.quote_it, Lab.use_its_words, Lab.define_from_it, Lab.allow_its_look_ups),
    *(Lab.object_in_the_private_debate, Lab.add_a_reason, Lab.link, Lab.link, Lab.withdraw_a_link),
    *(Lab.merge_papers, Lab.undo_a_merge, Lab.merge_claims, Lab.import_a_whole_file, Lab.publish),
]


def marks(texts):
    return {(name, mark) for name, text in texts.items() for mark in MARK.findall(name + text)}


@pytest.mark.parametrize("seed", range(3))
def test_no_private_word_leaves(db, catalogue, seed):
    lab, done = Lab(seed), []
    for step in lab.random.sample(STEPS * 2, 2 * len(STEPS)):
        # Such as a link from a claim to itself.
        with suppress(CruxmapError):
            step(lab)
            done.append(step.__name__)
        run_jobs()
        assert not marks(public_pages()), done
    assert len(done) > len(STEPS)

    for debate in lab.open:
        assert not marks(exports(debate)), done
    for name in bibliographies.offered({}):
        whole_library = "".join(bibliographies.write(name, {}).pieces)
        assert not re.search("zq(draft|cited)", whole_library, re.IGNORECASE), (name, done)
    asked = json.dumps([(one.path, one.params) for one in catalogue.requests])
    assert "herons" in asked
    assert set(MARK.findall(asked)) <= lab.may_be_asked, done

    included = [registry.export(one, "json", include_private=True).text for one in lab.open]
    assert "zqdraft" in "".join(included)
