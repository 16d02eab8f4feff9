"""What a title looks like, apart from the words around it."""

import re

from corpus.citations.finding import people
from corpus.citations.references.years import YEAR
from cruxcore.text.normalize import one_line

SMALL = frozenset(
    """a an the and or but nor of in on at to for from by with without via as vs vs. versus into
    over under through about across between beyond toward towards against within than is are & de
    la le du des et der die das und von""".split()  # noqa: SIM905
)
_INSTITUTION = re.compile(
    r"""\b(?:Universit\w{1,3}|Institut\w{0,2}|College|Laborator\w{1,3}|Labs?|Department|Ministry
    |Cent(?:re|er)|Foundation|Academy|Agency|Association|Council|Commission|Committee|Corporation
    |Inc|Ltd|Press|Journal|Proceedings|Transactions|Conference|Workshop|Symposium|Magazine|Times
    |Gazette|Quarterly|Bulletin|Annals|Hospital|Museum|Union|Organi[sz]ation|Bureau|Office|Award
    |Collaboration|Consortium|Prize|Olympiad|Act|Treaty|Congress|Parliament
    |Wikipedia|GitHub|YouTube|Substack)\b
    |\b(?:Review|Letters|Post|Society|School|Research|Group|Team|News|Communications|Reports)\Z
    |\A(?:Nature|PLO[Ss]|IEEE|ACM|Frontiers\sin|Advances\sin|Trends\sin)\b
    |\A(?:The\s)?(?:New\sYorker|Atlantic|Guardian|Economist|Lancet|Verge|Conversation|Telegraph
      |Independent|Observer|Spectator|New\sScientist|Scientific\sAmerican|New\sStatesman
      |United\s\w{1,10}|(?:\w{1,12}\s){1,3}Sciences?)\Z""",
    re.VERBOSE,
)
_POINTER = re.compile(
    r"(?i)(?:this|that|these|here|my|our|his|her|their|its|see|read|click|link|source|full|more)\b"
    r"|.{0,60}\b(?:paper|study|post|article|report|preprint|thread|here|website|page|docs"
    r"|documentation|repo|repository|blog)\Z"
)


def is_institution(phrase: str) -> bool:
    """Whether it names a body, a periodical or a law, which are capitalised as titles are."""
    return len(phrase.split()) <= 9 and ":" not in phrase and bool(_INSTITUTION.search(phrase))


def in_title_case(phrase: str) -> bool:
    long = [word for word in phrase.split() if word not in SMALL and word[0].isalpha()]
    capitals = sum(not word.islower() for word in long)
    return capitals >= 2 and capitals >= 0.8 * len(long) and not phrase[0].islower()


def tidy(phrase: str) -> str:
    return one_line(phrase).strip('“”"«»*_ ').rstrip(".,;: ")


def of_link(label: str) -> str:
    """A link's words if they read as a title. Most are part of the writer's own sentence."""
    title = tidy(label)
    count = len(title.split())
    if not 3 <= count <= 30 or is_institution(title) or re.search(rf"://|{people.OTHERS}", title):
        return ""
    if re.fullmatch(rf"{people.PEOPLE}(?:,? \(?{YEAR}\)?)?", title) and (
        people.read(re.sub(r",? \(?\d{4}\)?", "", title)).authors
    ):
        return ""
    return title if in_title_case(title) and not re.search(r"['’]s [a-z]", title) else ""


def may_be_term(phrase: str) -> bool:
    """Whether it is short and has no grammar of its own, like "Direct Preference Optimization"."""
    worded = re.search(r"[:?]|(?i:\A(?:an?|the|on|what|why|how)\b|\b(?:is|are|can|not)\b)", phrase)
    return not worded and sum(word not in SMALL for word in phrase.split()) < 5


def may_be_of_link(label: str) -> bool:
    """Whether a link's words could be a title in sentence case."""
    title = tidy(label)
    return 4 <= len(title.split()) <= 30 and title[0].isupper() and not _POINTER.match(title)
