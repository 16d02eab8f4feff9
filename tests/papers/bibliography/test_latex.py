import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from papers.bibliography import latex


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a_b", r"a\_b"),
        ("50% of R&D", r"50\% of {R\&D}"),
        (r"50\% of R\&D", r"50\% of {R\&D}"),
        ("Life of <i>Homo</i> and DNA", r"Life of {{\emph{Homo}}} and {DNA}"),
        ("GPT-4 reads Gödel", r"{GPT-4} reads {G{\"o}del}"),
        ("On Über—owls", r"On {{\"U}ber}---owls"),
        (r"Owls in $\mathcal{O}(n^2)$", r"Owls in {$\mathcal{O}(n^2)$}"),
        (r"R\(^3\) and $π$ or α", r"R{$^3$} and {$\pi{}$} or {$\alpha$}"),
        (r"An \textit{owl}", r"An {{\textit{owl}}}"),
        ("From $5 to $10", r"From \$5 to \$10"),
        (r"$\input x$", r"\$\textbackslash{}input x\$"),
        ("$a^$", r"\$a\textasciicircum{}\$"),
        ("a } b {", r"a \vphantom{\{}\} b \{\vphantom{\}}"),
        (r"\(a\ \)", r"{$a\ $}"),
        ("<i>open", r"\textless{}i\textgreater{}open"),
        ("ﬁne\n\x00 猫", "fine 猫"),
    ],
)
def test_titles(text, expected):
    assert latex.title(text) == expected


@given(st.lists(st.sampled_from([*"{}$\\%^_ Aé｛", "<i>", "</i>", r"\(", r"\)", r"\input"])))
def test_braces_balance_and_no_command_gets_through(pieces):
    for write in (latex.title, latex.escape, latex.verbatim):
        written = write("".join(pieces))
        depths = [0, *itertools.accumulate((c == "{") - (c == "}") for c in written)]
        assert min(depths) == depths[-1] == 0
        assert not re.search(r"\\input", written)
