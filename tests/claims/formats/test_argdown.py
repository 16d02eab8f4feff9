import json
import random
import subprocess
from collections import Counter

import pytest

from claims.formats import argdown, detect, integrity, model
from claims.reasoning.graph import Kind
from cruxcore.errors import Unreadable
from tests.support import skips

STEP = "<Brew>: Why.\n\n(1) [A]\n(2) [B]\n"
# Whatever means something to Argdown, to YAML or to JavaScript.
AWKWARD = [
    *"\\[]<>{}_*#@/.:=+-()\"'`,&!%|?~ ",
    *("//", "/*", "*/", "<!--", "-->", "===", "----", "(1)", "><", "} x", "}}", "]:", ">:", ".v."),
    *(":smile:", "e.g.", "i.e.,", "a_b", "**b**", "[a](b)", "@[a]", "http://a.b/c_d.e", "#tag"),
    *("constructor", "Untitled 1", "tea", "é", "e\u0301", "\u200b", "\x85", "\ufffe", "🫖", "茶"),
]


def read(text):
    return detect.read(text.encode(), "tea.argdown")


def relations(file):
    words = {claim.id: claim.text for claim in file.claims}
    for link in integrity.in_order(file.links):
        source = link.source_paper or words[link.source_claim]
        words[link.id] = f"({source} {link.kind} {words[link.target_claim or link.target_link]})"
    return sorted(words[link.id][1:-1] for link in file.links)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[A]\n + [B]\n <+ [C]\n +> [D]", "A supports D; B supports A; C supports A"),
        ("[A]\n - [B]\n <- [C]\n -> [D]", "A rebuts D; B rebuts A; C rebuts A"),
        ("A\n\t+ B\n\t\t- C\n\t+ D", "B supports A; C rebuts B; D supports A"),
        ("[A]\n  >< [B]", "A rebuts B; B rebuts A"),
        ("===\nmodel:\n  mode: strict\n===\n\n[A]\n - [B]\n - <C>",
         "A rebuts B; B rebuts A; C rebuts A"),
        ("[A]\n + [B]\n + [B]\n + [A]\n\n[B]\n +> [A]", "B supports A"),
        ("[A]\n // - [X]\n + [B] /* \n\n - [Y] */\n <!-- - [Z] -->\n\n - [C]",
         "B supports A; C rebuts A"),
        ("<B>\n _ <C>\n\n[A]\n + <B>", "B supports A; C undercuts (B supports A)"),
        (
            "<D>\n _> <C>\n\n[A]\n - <B>\n  <_ <C>",
            "B rebuts A; C undercuts (B rebuts A); D undercuts (C undercuts (B rebuts A))",
        ),
        ("<A>\n _ <B>", "B rebuts A"),
        (STEP + "----\n(3) [C]", "A supports C; B underpins (A supports C)"),
        (
            STEP + "--\nRule {uses: [1, 2]}\n--\n  _ [U]\n(3) [C]\n  -> [D]",
            "A supports C; B underpins (A supports C); C rebuts D; U undercuts (A supports C)",
        ),
        (
            "(1) A\n-- rule --\n(2) B\n(3) C\n----\n(4) D",
            "A supports B; B supports D; C underpins (B supports D)",
        ),
        (
            "(1) [A]\n----\n(2) [C]\n\n" + STEP + "----\n(3) [C]",
            "A supports C; A underpins (B supports C); B supports C",
        ),
        (
            "<R>\n +> [D]\n - [X]\n + [Y]\n\n<R>\n\n(1) [A]\n----\n(2) [C]",
            "A supports C; C supports D; X undercuts (A supports C); Y supports A",
        ),
    ],
)  # fmt: skip
def test_relations(text, expected):
    assert relations(read(text).file) == expected.split("; ")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Tea  is\n   hot. #drink #(very warm)", "Tea is hot."),
        ("It is #1 for me.", "It is #1 for me."),
        (r"a\_b \[sic\] \{x\} \\ \#no", r"a_b [sic] {x} \ #no"),
        ("**Very** _hot_, *not __cold__*; 2 * 3 and a_b_c", "Very hot, not cold; 2 * 3 and a_b_c"),
        ("See @[B] and @<C>.", "See B and C."),
        ("[Tea](https://example.org/a_b) at https://example.org/c // no",
         "Tea (https://example.org/a_b) at https://example.org/c"),
        ('Tea. {by: "a } b", deep: {er: 1}}', "Tea."),
        ("Tea.\n{\nsources:\n  - one\n\n  - two\n}", "Tea."),
        ("p .->. q", "p → q"),
        ("Old.\n\n[A]: New.\n\n[A]", "New."),
    ],
)  # fmt: skip
def test_wording(written, expected):
    assert [claim.text for claim in read(f"[A]: {written}").file.claims] == [expected]


def test_it_says_what_it_could_not_carry():
    converted = read("# Tea?\n\nProse.\n\n## Part\n\n[Yes]: Tea. #x {a: 1} // hm\n  + It is warm.")
    [debate] = converted.file.debates
    assert (debate.question, [p.label for p in debate.positions]) == ("Tea?", ["Yes"])
    for lost in ("paragraph", "section heading", "tag", "data block", "comment"):
        assert f"Left out: 1 {lost}" in " ".join(converted.losses)


def test_every_claim_bears_on_a_position_even_in_a_circle():
    [debate] = read("[A]\n + [B]\n  + [A]\n\n[C]\n +> [D]\n\n[E]").file.debates
    assert [position.label for position in debate.positions] == ["A", "D", "E"]


def test_a_long_statement_is_kept_whole_beside_its_claim():
    converted = read("[A]: " + "tea " * 900 + "end")
    [claim] = converted.file.claims
    assert len(claim.text) <= 2000
    assert claim.scope.endswith("tea end")
    assert "1 long claim" in converted.losses[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[A]\n+ [B]", "line 2: indent the +"),
        ("===\ntitle: x\n===\n\n[A]\n  -", "line 6: nothing follows"),
        ("/* a\nb */\n[A]: x /* y", "line 3: the comment is never closed"),
        ("[A]: x {y", "line 1: the data is never closed"),
        ("===\ntitle: x", "line 1: the front matter is never closed"),
        ("===\ntitle: x\n- y\n===\n[A]", "line 3: the front matter is not YAML"),
        ("[A]\n----\n(1) B", "line 2: no premise"),
        ("(1) A\n(2) B", "line 2: no inference"),
        ("(1) A\n----\n\n[B]", "line 2: no conclusion"),
        ("(1) A\n-- rule\n(2) B", "line 2: the inference is never closed"),
        ("(1) <A>\n----\n(2) B", "line 2: <A> is not a statement"),
        ('[A]: x {"cruxmap": {"claim": {"id": 1}}}', "line 1: in the data that Cruxmap wrote"),
        ('[A]: x {"cruxmap": {,}}', "line 1: the data that Cruxmap wrote is no longer JSON"),
        ("Only prose.", "it holds no claims"),
    ],
)
def test_a_fault_is_named_with_its_line(text, cause):
    with pytest.raises(Unreadable) as error:
        read(text)
    assert str(error.value).startswith(f"tea.argdown: {cause}")


# The counts follow from what Argdown 1.7.5 reads in each.
@pytest.mark.parametrize(
    ("name", "claims", "links"),
    [
        ("argdown-primer", 12, {"supports": 6, "rebuts": 4, "underpins": 1, "undercuts": 1}),
        ("legalisation-softdrugs", 18, {"supports": 9, "rebuts": 8, "undercuts": 2}),
        ("semmelweis_betz", 32, {"supports": 10, "underpins": 21, "rebuts": 12}),
    ],
)
def test_samples(shared, name, claims, links):
    file = detect.read((shared / "maps" / f"{name}.argdown").read_bytes(), "no-suffix").file
    assert (len(file.claims), Counter(link.kind for link in file.links)) == (claims, links)


def tangle(seed, size):
    """A debate in awkward words, with every kind of link."""
    dice = random.Random(seed)

    def words():
        return "".join(dice.choices(AWKWARD, k=dice.randint(0, 7))) + dice.choice("x.:}\\")

    papers = [model.Paper(citekey=key, csl={"title": words()}) for key in ("a_b", "a-b", "a.b")]
    claims = [model.Claim(id=f"c{n}", text=words(), scope=words()) for n in range(size)]
    links = {}
    for n in range(size * 3):
        kind = dice.choice(list(Kind) if links else [Kind.SUPPORTS])
        source = dice.choice([*papers, *claims])
        target = dice.choice(list(links.values()) if kind.points_at_link else claims)
        ends = {"target_link" if kind.points_at_link else "target_claim": target.id}
        if isinstance(source, model.Paper):
            ends |= {"source_paper": source.citekey, "basis": dice.choice(["finding", "argument"])}
            ends |= {"passages": [model.Passage(quote=f"Tea\n{words()}")]}
        else:
            ends |= {"source_claim": source.id}
        if source is not target:
            link = model.Link(id=f"l{n}", kind=kind, note=words(), **ends)
            links.setdefault((id(source), kind, target.id), link)
    positions = [model.Position(label=words(), claim=claim.id) for claim in claims]
    debate = model.Debate(id="d", question=words(), positions=positions)
    return model.DebateFile(papers=papers, claims=claims, links=[*links.values()], debates=[debate])


def unordered(file):
    return {key: sorted(map(repr, records)) for key, records in file}


def test_our_export_reads_back_whatever_the_words():
    for seed in range(120):
        file = tangle(seed, 5)
        back = read(argdown.write(file, {}).text)
        assert (unordered(back.file), back.losses) == (unordered(file), []), seed


def test_a_question_with_no_answers_reads_back():
    file = model.DebateFile(debates=[model.Debate(id="d", question="Tea?")])
    assert read(argdown.write(file, {}).text).file == file


def test_edits_to_our_export_count_for_more_than_its_data():
    file = read("[Yes]: Tea wakes.\n + [B]: It is hot.\n - [C]: It is weak.").file
    file.claims[0].scope = "Black tea."
    text = argdown.write(file, {}).text
    text = text.replace("  - [It is weak]", "  - It is decaffeinated.").replace("wakes", "rouses")
    back = read(text).file
    assert relations(back) == [
        "It is decaffeinated. rebuts Tea rouses.",
        "It is hot. supports Tea rouses.",
    ]
    assert (back.claims[0].id, back.claims[0].scope) == (file.claims[0].id, "Black tea.")


def test_argdown_itself_reads_our_export(tmp_path):
    file = tangle(1, 150)
    exported = argdown.write(file, {claim.id: "open" for claim in file.claims})
    (tmp_path / "ours.argdown").write_text(exported.text, encoding="utf-8")
    command = [skips.program("argdown"), "json", "ours.argdown", "out", "--throwExceptions"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "error" not in (done.stdout + done.stderr).lower()
    theirs = json.loads((tmp_path / "out" / "ours.json").read_text(encoding="utf-8"))

    names, texts = {}, {}
    for title, statement in theirs["statements"].items():
        assert statement["data"]["status"] == "open"
        uid = names["equivalence-class", title] = statement["data"]["cruxmap"]["claim"]["id"]
        texts[uid] = " ".join(" ".join(m.get("text", "") for m in statement["members"]).split())
    assert texts == {claim.id: argdown.metadata.visible(claim.text) for claim in file.claims}
    for title, argument in theirs["arguments"].items():
        data = argument["data"]["cruxmap"]
        is_paper = "papers" in data
        names["argument", title] = (
            data["papers"][0]["citekey"] if is_paper else data["links"][0]["id"]
        )

    signs = {
        "supports": "support",
        "underpins": "support",
        "rebuts": "attack",
        "undercuts": "undercut",
    }
    expected, hidden = set(), set()
    for link in integrity.in_order(file.links):
        source, target = (
            link.source_paper or link.source_claim,
            link.target_claim or link.target_link,
        )
        if link.kind == "qualifies" or target in hidden:
            hidden.add(link.id)
        elif link.id in names.values():
            expected |= {(source, "support", link.id), (link.id, signs[link.kind], target)}
        else:
            expected.add((source, signs[link.kind], target))
    found = {
        (names[r["fromType"], r["from"]], r["relationType"], names[r["toType"], r["to"]])
        for r in theirs["relations"]
    }
    assert found == expected
    assert {sign for _, sign, _ in found} == {"support", "attack", "undercut"}
    assert any('"qualifies" links' in loss for loss in exported.losses)
