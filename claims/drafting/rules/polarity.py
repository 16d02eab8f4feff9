"""Whether words affirm or deny, and approve or find fault. These are word lists, not grammar."""

import re

NEGATION = re.compile(
    r"\b(?:not(?! (?:just|only|merely|simply))|no|never|cannot|neither|nor|none|nothing|hardly"
    r"|fail(?:s|ed)? to|unable|lacks?|little)\b|n['’]t\b(?! (?:just|only|merely|simply))",
    re.IGNORECASE,
)
DOUBT = re.compile(
    r"\b(?:s[ck]eptical|doubt\w*|premature|unconvinc\w+|unproven|unsupported|unclear|inconclusive"
    r"|overstat\w+|exaggerat\w+|oversimplif\w+|simplistic|false|untrue|unlikely|den(?:y|ies)|myth"
    r"|mirage|illus(?:ion|ory)|hype"
    r"|challenges the|underdetermined|inconsistent\w*|contradict\w*|disagree\w*|undermin\w+)\b",
    re.IGNORECASE,
)
FAULT = re.compile(
    r"\b(?:flaw\w*|fail\w*|wrong\w*|mislead\w*|mistake\w*|weak\w*|poor\w*|bad(?:ly)?|worse"
    r"|problems?"
    r"|problematic|mess\w?|invalid|unreliable|useless|meaningless|arbitrary|broken|brittle|biased"
    r"|fallac\w+|mis(?:interpret|us|underst|read)\w+|inadequate|insufficient|missing|ignor(?:es?"
    r"|ed)"
    r"|selectively|illogical|absurd|nonsense|defects?|drawbacks?|shortcomings?|overrated)\b",
    re.IGNORECASE,
)
HARM = re.compile(
    r"\b(?:harm\w*|damag\w+|danger\w*|hurts?|bad|worse\w*|toxic|detrimental|destroy\w*)\b",
    re.IGNORECASE,
)
PRAISE = re.compile(
    r"\b(?:useful|valuable|good|better|best|effective|reliable|robust|benefi\w+|helps?|helpful"
    r"|succe\w+|works|sound|essential|advantages?|outperform\w*|improv\w+|defen[cs]e|compelling)\b",
    re.IGNORECASE,
)
REJECTION = re.compile(
    r"\b(?:abandon\w*|ban(?:ned|ning)?|abolish\w*|retire[d]?|scrap(?:ped)?|stop|replaced?"
    r"|drop(?:ped)?"
    r"|ditch\w*|rid of|give up|reject(?:ed)?|phased? out|do away)\b",
    re.IGNORECASE,
)
_RISES = re.compile(
    r"\b(?:increas\w+|rais\w+|ris(?:es?|ing)|rose|higher|more|improv\w+|better|gains?|helps?)\b",
    re.IGNORECASE,
)
_FALLS = re.compile(
    r"\b(?:decreas\w+|reduc\w+|lower\w*|fall(?:s|ing)?|fell|less|fewer|wors\w+|declin\w+|harms?"
    r"|degrad\w+|cuts?)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[;:—]| - |, (?:but|and|so|which|while|not)\b| because | even ")


def main_clause(sentence: str) -> str:
    """Without an opening "Although …," or what follows the first break."""
    sentence = re.sub(r"^(?:While|Although|Though|Even if|Despite|If)\b[^,]*, ", "", sentence)
    return _CLAUSE_END.split(sentence, maxsplit=1)[0]


def denies(sentence: str) -> bool:
    """Whether its main clause denies, doubts or finds fault. "Is not wrong" does not."""
    clause = main_clause(sentence)
    against = DOUBT.search(clause) or FAULT.search(clause)
    negation = NEGATION.search(clause)
    if against and negation and 0 <= against.start() - negation.end() < 12:
        return False
    return bool(against or negation)


def direction(sentence: str) -> int:
    """1 if something is said to rise, -1 to fall, and 0 for both or neither."""
    return bool(_RISES.search(sentence)) - bool(_FALLS.search(sentence))
