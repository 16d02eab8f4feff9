import pytest
from hypothesis import given
from hypothesis import strategies as st

from papers.bibliography import bibtex
from papers.bibliography.readers.bibtex import read


def record(fields):
    (entry,) = read(f"@article{{key,\n{fields}\n}}").entries
    return entry.record


def written_and_read(text):
    return read("".join(bibtex.write(read(text).entries))).entries[0].record


BERG = {"family": "Berg", "given": "Anna", "non-dropping-particle": "van den"}
ROY = {"family": "Roy", "given": "Mia"}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Hale, Jr., Tom R.", [{"family": "Hale", "given": "Tom R.", "suffix": "Jr."}]),
        ("family=Berg, given=Anna, prefix=van den, useprefix=true", [BERG]),
        ("Anna van den Berg AND\n Roy, Mia and others", [BERG, ROY]),
        ("{Bees and Trade, Ltd} and Mia Roy", [{"literal": "Bees and Trade, Ltd"}, ROY]),
        ("陈, 静 and 林, 伟", [{"family": "陈", "given": "静"}, {"family": "林", "given": "伟"}]),
        (r"M{\"u}ller, Eva", [{"family": "Müller", "given": "Eva"}]),
        (r"Fran\c cois Dvo\v{r}\'{a}k", [{"family": "Dvořák", "given": "François"}]),
        (r"Garc{\'\i}a, {\L}ucja", [{"family": "García", "given": "Łucja"}]),
        (r"Nguy{\~{\^e}}n, An", [{"family": "Nguyễn", "given": "An"}]),
        ("Ana {Ruiz Sol}", [{"family": "Ruiz Sol", "given": "Ana"}]),
    ],
)
def test_names_are_read_and_survive_export(written, expected):
    assert record(f"author = {{{written}}}").csl["author"] == expected
    assert written_and_read(f"@misc{{k, author = {{{written}}}}}").csl["author"] == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (r"50\% of {R\&D}, or 5% of a\_b", "50% of R&D, or 5% of a_b"),
        (r"Life of {{\emph{Homo}}} and {DNA}", "Life of <i>Homo</i> and DNA"),
        (r"On {\it Apis} and H\textsubscript{2}O", "On <i>Apis</i> and H<sub>2</sub>O"),
        ("Rules---a ``study''\n   of~bees", "Rules—a “study” of bees"),
        (r"{$\alpha$} in $O(n^{2})$", "α in $O(n^{2})$"),
        (r"From \$5 to \$6 with \LaTeX{} \unknown{too}", "From $5 to $6 with LaTeX too"),
    ],
)
def test_titles(written, expected):
    assert record(f"title = {{{written}}}").title == expected
    assert written_and_read(f"@misc{{k, title = {{{written}}}}}").title == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("eprint = {2001.00001v2}, archivePrefix = {arXiv}", ["arXiv:2001.00001"]),
        ("journal = {arXiv preprint arXiv:2001.00001}", ["arXiv:2001.00001"]),
        ("journal = {CoRR}, volume = {abs/2001.00001}", ["arXiv:2001.00001"]),
        ("note = {arXiv:2001.00001 [cs]}", ["arXiv:2001.00001"]),
        ("url = {http://arxiv.org/abs/cs/0101001}", ["arXiv:cs/0101001"]),
        ("doi = {10.48550/ARXIV.2001.00001}", ["arXiv:2001.00001"]),
        (r"doi = {https://doi.org/10.1000/A\_b{\_}1}", ["doi:10.1000/a_b_1"]),
        ("eprint = {2001.00001}, eprinttype = {jstor}, pages = {2001.00002}", []),
        (r"howpublished = {\url{http://www.bees.test/a%20b/}}", ["https://bees.test/a%20b"]),
    ],
)
def test_identifiers(fields, expected):
    assert [str(work) for work in record(fields).identifiers] == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("year = 2020, month = mar", [2020, 3]),
        ("year = {{2020a}}, month = {13}", [2020]),
        ("date = {2020-03-04/2020-03-09}, year = 1999", [2020, 3, 4]),
        ("year = {in press}", None),
    ],
)
def test_dates(fields, expected):
    assert record(fields).csl.get("issued") == (expected and {"date-parts": [expected]})


def test_abbreviations_cross_references_and_keywords():
    part, _ = read("""
        @String{hive = "Hive"}
        @inproceedings{part, title = hive # { \\# } # "2", crossref = {WHOLE},
          % pages = {1},
          keywords = {bees; {dance, waggle}, bees}}
        @proceedings{whole, title = {Bee Days}, year = 2020, doi = {10.1000/whole1}}
    """).entries
    assert (part.record.title, part.record.year, part.record.identifiers) == ("Hive # 2", 2020, ())
    assert (part.record.csl["container-title"], part.tags) == (
        "Bee Days",
        ("bees", "dance, waggle"),
    )


def test_a_broken_entry_costs_no_other():
    parsed = read(
        "@misc{a, title={One}, title={Again}}\r\n@misc{bad, title={Two\r\n"
        "@misc{a, title={Three}, crossref={lost}}\r\n@misc{, title={Four}}\r\n@misc{, title={Five}}"
    )
    assert [(entry.key, entry.record.title) for entry in parsed.entries] == [
        *[("a", "One"), ("a", "Three"), ("", "Four"), ("", "Five")]
    ]
    (first_line, first), (second_line, second) = parsed.problems
    assert (first_line, "bad" in first, second_line, "lost" in second) == (2, True, 3, True)


PIECES = [*'{}",=#\\$%@( \n', "@a{k,", "author=", "url=", "date=", "http://", " and ", "\\it", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_entries_or_problems(text):
    for whole in (text, f"@a{{k, author={{{text}}}, title={{{text}}}, url={{{text}}}}}"):
        parsed = read(whole)
        assert all(1 <= problem.line <= whole.count("\n") + 1 for problem in parsed.problems)
    assert parsed.entries or parsed.problems
