from tests.support.drafts import DOUBTS, NAPS, QUESTION, stock


def test_draft_starts_a_debate_extends_it_and_accepts(installation, catalogue):
    stock(catalogue)
    naps, doubts = installation.write("naps.md", NAPS), installation.write("doubts.md", DOUBTS)
    first = installation.json("draft", QUESTION, naps)
    assert first["sources"] == installation.json("add", naps)
    assert "roy2021word" in {key for claim in first["claims"] for key in claim["cites"]}
    assert installation.json("draft", QUESTION, naps) == first

    told = installation.run("draft", "", doubts, "lost.md", "--debate", first["debate"], status=1)
    assert "lost.md" in told.stderr
    assert "Rivals?" in told.stdout
    assert len(installation.json("draft", "--debate", first["debate"], doubts)["sources"]) == 1
    accepted = installation.json("draft", QUESTION, "--accept")
    assert sum(claim["position"] for claim in accepted["claims"]) == 2
    assert not any(one["waiting"] for one in (*accepted["claims"], *accepted["links"]))
    bibtex = installation.run("export", "--debate", first["debate"]).stdout
    assert "berg2021replication" in bibtex
    installation.run("verify")


def test_draft_refuses_a_missing_question_or_debate(installation):
    naps = installation.write("naps.md", NAPS)
    assert "question comes first" in installation.run("draft", naps, status=1).stderr
    assert "no debate lost" in installation.run("draft", "Q?", "--debate", "lost", status=1).stderr
    assert installation.sql("SELECT count(*) FROM claims_debate") == [(0,)]
