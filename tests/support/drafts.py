"""A debate with a known draft, whatever the rules would make of its essays."""

from types import SimpleNamespace

from claims.drafting import move_dispatch, storing
from claims.drafting.outline import Outline
from claims.drafting.rules.proposals import Proposal
from claims.models import Suggestion
from claims.services import undo
from claims.suggestions import methods
from cruxcore.history.log import Actor
from tests.support.citations import cite, make_text
from tests.support.library import make_debate, make_paper

FOR = """Naps are good for memory.
Nappers recall more words [1] [2].
A short nap is enough.
Critics say that naps spoil the night.
Night sleep was unchanged in trials [3].
Offices should have beds.
Pilots nap on long flights."""
AGAINST = """Naps do nothing for memory.
Nappers remember more words.
The trials were tiny."""
FINDING = "We found that nappers recalled more words than waking controls."

# Essays for the rules themselves to draft.
QUESTION = "Do naps improve memory?"
NAPS = """# Naps improve memory

I argue that a daily nap improves memory in healthy adults. The evidence has grown for years.

## Naps fix new facts

Naps help the brain to fix new facts in memory. Students who napped recalled more word pairs than \
students who stayed awake (arXiv:2101.00001).

## Naps protect skills

Naps protect motor memory against interference from later learning. Pianists who napped kept their \
speed the next morning (arXiv:2102.00002).

## An objection

Critics say that naps spoil night sleep and so harm memory. But short naps leave night sleep \
unchanged in most adults.
"""
DOUBTS = """# Naps do not improve memory

I argue that naps do not improve memory, and that the case for them is weak and overstated.

## The trials are small

Most nap trials are too small to detect an effect on memory. A large replication found no benefit \
of naps for memory (arXiv:2103.00003).

## Rest does as well

Quiet rest helps memory as much as a nap does. The benefit of naps vanishes once rest is controlled.
"""
HABITS = """# Only habitual nappers gain

I think that naps improve memory only in people who nap by habit.

## Habit matters

Habitual nappers gain in memory after a nap, while other people wake groggy and learn less.

## Age matters

Small children lose new memories when a nap is withheld. Older adults gain nothing from naps.
"""


def stock(catalogue, **first):
    """The works that those essays cite."""
    catalogue.add_preprint("2101.00001", "Word pairs", ["Mia Roy"], abstract=FINDING, **first)
    catalogue.add_preprint("2102.00002", "Piano practice", ["Ken Ito"], abstract="Speed was kept.")
    catalogue.add_preprint(
        "2103.00003", "A replication", ["Ann Berg"], abstract="No gain was seen."
    )


def _write(draft, essay, claims):
    document = essay.documents.get()
    writer = storing.Writer(draft, methods.ESSAY, essay, document)

    def proposal(line, text="", **values):
        words = document.text.split("\n")[line]
        start = document.text.index(words)
        marks = essay.citations.filter(start__range=(start, start + len(words)))
        values["citations"] = tuple(marks.values_list("start", flat=True))
        return Proposal(start, start + len(words), text or words, 0.5, "", **values)

    last = proposal(-2)
    offers = [{"text": last.text, "quote": last.text, "start": last.start}]
    offers.append({"text": essay.title, "quote": essay.title, "start": None})
    top = writer.claim(proposal(0), Suggestion.POSITION, alternatives=offers)
    writer.tree([proposal(line, **values) for line, values in claims], top)


def naps():
    [debate] = make_debate(QUESTION)
    essay, critic = make_text("For naps", FOR), make_text("Against naps", AGAINST)
    study = make_paper("Word lists", "Mia Roy", abstract=f"Sleep is odd. {FINDING}")
    second, night = make_paper("Picture lists", "Ken Ito"), make_paper("Nights", "Ann Berg")
    marks = [cite(essay, f"[{n}]", paper) for n, paper in enumerate((study, second, night), 1)]
    draft = storing.draft_of(debate)
    objection = {"text": "Naps spoil the night.", "kind": "rebuts", "speaker": "other"}
    claims = [
        (1, {"text": "Nappers recall more words."}),
        (2, {"parent": 0}),
        (3, objection | {"guessed": False}),
        (4, {"text": "Night sleep was unchanged.", "kind": "rebuts", "parent": 2}),
    ]
    _write(draft, essay, claims)
    _write(draft, critic, [(1, {"kind": "rebuts"}), (2, {"parent": 0, "kind": "rebuts"})])
    return SimpleNamespace(**locals())


def row(debate, words):
    return next(one for one in Outline(debate).rows if one.node.text.startswith(words))


def move(debate, name, words=None, by="owner", **options):
    """Rows are named by their opening words."""
    options |= {"row": words} if words else {}
    for option in options.keys() & {"row", "under", "into"}:
        options[option] = row(debate, options[option]).key
    return move_dispatch.make(Actor(by), debate, name, options)


def take_back(made):
    undo.undo(Actor(made.action.actor), made.action)


def sketch(debate):
    """The outline as lines. A row that waits ends in "?"."""
    signs = {"supports": "+ ", "rebuts": "- ", "unplaced": "~ "}
    return [
        "  " * one.depth + signs.get(one.kind, "") + one.node.text.rstrip(".") + "?" * one.waits
        for one in Outline(debate).rows
    ]
