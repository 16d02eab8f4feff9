"""The words of a text that say what it is about."""

from cruxcore.text import english, normalize

_GRAMMAR = """
a about above after again against all almost along already also although always am among an and
another any are around as at back be because been before being below between both but by can
cannot could did do does doing done down during each either else enough even ever every far few
for from further get gets got had has have having he her here hers him his how however i if in
instead into is it its itself just least less let like made make makes many may me might more most
much must my neither no nor not now of off often on once one only onto or other others our out
over own per perhaps quite rather really s same several she should simply since so some something
still such t than that the their them themselves then there thereby therefore these they this
those though three through thus to too toward towards two under until up upon us very via was way
we well were what whatever when where whereas whether which while who whom whose why will with
within without would yet you your
"""
# How writers speak of a study, which says nothing of its subject.
_REPORTING = """
according al argue argued argues article author authors called colleagues college concluded
demonstrate demonstrated demonstrates described earlier et find finding findings finds first found
group institute lab laboratory landmark last later month months named new paper papers piece
preprint published recent recently released report reported reports research researcher
researchers said says scientist scientists second show showed shown shows studies study suggested
suggests team third turned university work wrote year years
january february march april june july august september october november december
"""
_EMPTY = frozenset((_GRAMMAR + _REPORTING).split())


def keywords(text: str) -> list[str]:
    """The telling words, each once, in the order of the text."""
    words = (word for word in normalize.words(text) if word not in _EMPTY and not word.isdigit())
    return list(dict.fromkeys(word for word in words if len(word) > 1))


def stems(text: str) -> set[str]:
    return {english.stem(word) for word in keywords(text)}
