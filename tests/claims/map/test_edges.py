import re

from claims.map.argument import Argument, Statement
from claims.map.drawing import draw
from claims.map.selection import select
from claims.map.view import View
from tests.support.arrows import graph


def test_a_neighbour_bends_only_once_past_the_line_of_a_second_undercut():
    arrows = graph("c2 supports c1; c3 supports c1; c4 undercuts l1; c5 undercuts l1")
    argument = Argument({n: Statement("Text", "open") for n in range(6)}, [1], arrows)
    figures = draw(argument, select(argument, View())).figures
    paths = {figure.face.card.claim: figure.wire.path for figure in figures if figure.wire}
    lane = int(re.search(r"C(\d+)", paths[5])[1])
    bend, end = map(int, re.findall(r"H(\d+)", paths[3]))
    assert lane < bend < end - 30
