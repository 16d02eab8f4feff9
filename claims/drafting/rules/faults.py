"""Whether a worded sentence reads alone as a claim.

The rules err towards refusing: an essay nearly always makes its point in a second sentence too.
"""

import re
from collections.abc import Collection

from claims.drafting.rules import terms
from cruxcore.text import english, normalize

_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|has|have|had|do|does|did|can|cannot|could|will|would|shall|should|may"
    r"|might|must)\b|n['’]t\b|\b(?:it|there|that)['’]s\b|['’](?:re|m|ve|ll)\b",
    re.IGNORECASE,
)
# English's commonest verbs of assertion. Without a parser, they are how a heading that states
# something is told from one that names a topic.
_VERBS = frozenset(
    english.stem(verb)
    for verb in normalize.words(
        "affect allow appear assume beat become begin belong break bring build cause confuse "
        "contain create cut decide decline depend describe destroy determine develop differ "
        "drive elicit emerge enable encourage enhance exist explain fail fall find get give go "
        "grow happen harm help hide hold hurt ignore imply improve increase keep kill know lack "
        "lead learn look lose lower make matter mean mislead miss need offer outperform "
        "outweigh pay predict prevent produce protect prove provide raise reduce reflect rely "
        "remain represent require reveal rise save say seem show solve suffer suggest take tell "
        "tend undermine understand vary waste win work "
    )
)
_PAST = re.compile(
    r"\w+ed|became|began|built|came|fell|found|gave|grew|led|lost|made|rose|took|won"
)
_STARTS_AN_OBJECT = frozenset({"the", "a", "an", "its", "their", "our", "no", "only", "us", "them"})
_NO_VERB = re.compile(
    r"(?:ings?|ments?|ions?|[ts]ive|ence|al|ly)$|^(?:about|after|against|before|between|beyond|into"
    r"|like|over|through|under|versus|vs|within|without|across|behind|not)$"
)
_NO_PART_OF_CLAUSE = re.compile(r"(?<=\w)-\w+ed\b| (?:\w{3,}ly|often|never|always|still|also)\b")
_PLURAL = re.compile(r"(?<![su])(?<!si)s$|^(?:we|you|they|people)$")
_TALK = (
    r"(?:post|essay|article|section|chapter|paper|piece|blog|list|figure|plot|graph|table|point)"
)
_NO_CLAIM = [
    (fault, re.compile(pattern))
    for fault, pattern in (
        ("question", r"""\?["'”’)]*(?:$| )|(?i:^(?:the|one|a) (?:\w+ )?question\b)"""),
        ("unfinished", r"(?:[:,;]|…|\.\.\.)$|\b(?:as|is|are|that|by|of|and|or|the|follows)\.$"),
        # What is left when a formula or a citation is taken out.
        ("unfinished", r",,|::|\b(?:of the form|therefore|see [\w ]+ in)\.$|\bsources?: "),
        ("unfinished", r"\b(?:including|and (?:concluded|wrote|found))\.$|\bbe one thing if\b"),
        (
            "unfinished",
            r"\b(?:point|picture|explanation|problem|lesson|issue|reason) (?:isn['’]t|is not)"
            r" (?:that|[“\"])(?!.*(?:\bbut\b|[;:—]| - ))",
        ),
        ("unfinished", r"\b(?:do|does|is|are)(?: not|n['’]t) just\b(?!.*(?:\bbut\b|[,;:—–]| - ))"),
        ("code or mathematics", r"\*\*|[{}\\]|\||\$[^\d\s]|\$\$|https?://|<-|==|\w\(\)"),
        (
            "citation mark",
            r"\b(?:in|by|see|from),|\[\^|\[\d|(?<!\w)@\w|\w@\w|\b(?i:papers?|parts?|sections?) \d",
        ),
        (
            "signposting",
            rf"(?i)\b(?:this|next|previous|last|original|following|earlier|my) {_TALK}s?\b"
            r"|\b(?:fig(?:ure|\.)|table|chapter|footnote|page) \d|\b[Hh]ere(?:['’]s| is| are"
            r"| it is|[.,:])|\blet(?:['’]?s| us| me)\b"
            r"|\b(?:described|discussed|mentioned|noted|shown|given) (?:above|below|earlier)\b"
            r"|\b(?:above|below|earlier|later|the following|the former|the latter)(?:[.,:)]| and\b)"
            r"|^(?:Background|Context|(?:The )?[Ss]et-?up):|\b(?:example|code|list|plot) (?:above"
            r"|below)\b|\b[Ww]e(?: have|['’]ve) (?:outlined|seen"
            r"|talked|discussed|presented)\b|^(?:First|Next|Here)(?: \w+)? we\b"
            r"|\b(?:as follows"
            r"|the following|(?:papers?|research|evidence) above)\b"
            r"|\b(?:I|[Ww]e)(?: will| shall|['’]ll| (?:am|are) going|['’](?:m|re) going| can now"
            r"| now)\b"
            r"|^(?:there (?:are|is) )?(?:a few|several|two|three|four|five) (?:\w+ )?(?:things|ways"
            r"|reasons|points|parts)\b",
        ),
        (
            "instruction",
            r"^(?:Imagine|Consider|Suppose|Think|Look|See|Read|Note|Notice|Remember|Take|Ask|Try"
            r"|Swap|Switch|Stop|Plot|Run|Pick|Share|Subscribe|Please|Thanks?|Click|Check|Follow"
            r"|Say|Drop|Feel|Give|Go|Keep|Want|Don['’]t|Do not)\b"
            # These are nouns too, except before an object.
            r"|^(?:[^:,]{1,30}: )?(?:(?i:use|make|record|decide|address|show|start|know|understand"
            r"|tune|test|save|store) (?:an?|the|all|your|whether)\b|(?i:put|write|add|avoid|choose"
            r"|create|convert) |use (?!of\b))",
        ),
        (
            "narration",
            r"\bI(?:['’](?:ve|d))?\b(?!\.|['’]m (?:not |un)?(?:s[ck]eptical|convinced|sure|ready)"
            r"| (?:\w+ )?(?:think|believe|doubt|argue|claim|agree|disagree|suspect|find|conclude)\b"
            r"| am (?:not |un)?(?:s[ck]eptical|convinced|claiming))(?<!War I)(?<![Tt]ype I)"
            r"|\b[Mm]e\b",
        ),
        (
            "fragment",
            r"^(?:Not|Which|Or|Nor|Like|Plus|Then|Just|Especially|Same|Namely|Except)\b|^[(“\"]"
            r"(?:[^”\")]*[”\")]\.?$|[^”\")]*$)|^(?:\w+ )?[Bb]ecause(?![^,]*,)|^[a-z]+ "
            r"|^(?:If|Although) (?!.*\bthen\b)[^,;:—]*$"
            r"|, no [\w -]{1,25}, (?!and|or|no|but)[\w -]+\.$",
        ),
    )
]
_EMPTY_IT = re.compile(
    r"\b[Ii]t(?: is|['’]s| was| (?:would|can|may|will) be| seems| becomes| makes| takes)"
    r"(?! (?:not |just |only )*(?:that|about|an?(?! \w+ to )|the)\b)"
    r"(?: [\w-]+){1,4}? (?:to(?! (?:the|an?|its|their)\b)|that|whether|how|if)\b"
    r"|\b[Ii]t (?:seems|appears) that\b"
)
# Nothing before these in the sentence could be what they stand for.
_EARLY_PRONOUN = re.compile(
    r"^(?:(?:In|For|On|At|By|With|From|As|After|Over|Without|Under|Among|Across)\b[^,]{0,40}, "
    r"|(?:If|When|While|Although|Because|Once|Since|Even if|Whether|What|Now|Sure|Sometimes|Often"
    r"|The fact that|\w+ of|\w+ing|In|For|On|By|With|To \w+|[Ww]e \w+|[Yy]ou \w+(?: \w+)?) )?"
    r"(?i:it|its|they|their|them|that|those(?! who| with)|both(?! [\w -]{1,40} and)|others|neither"
    r"|each(?= [a-z]+s\b)|one(?= is| was| of them)|mine|ours|another|the (?:first|second|third|last"
    r"|other|same)(?: reason| point| one)?(?= is| was| concerns)|the (?:authors?|team|study|paper"
    r"|researchers|latter|former|goal|picture"
    r"|results?|idea|proof|difference|effect|answer)(?! of| between| on| in| to))\b"
)
_POINTER = re.compile(
    r"\b(?:this|these|those(?! who| with| that| of| in| whose| \w+ed\b)|(?<!as )such(?! as| that)"
    r"|(?:of|for|in|to|on|with|from|by|about|like|using) that(?! of| which)|that(?= \w+(?:[.;]| -))"
    r"|\w+ing that(?= \w+ \w+ed the))\b(?: (?:an? )?([\w-]+))?",
    re.IGNORECASE,
)
# These nouns sum up earlier words, unless what follows says which one is meant.
_SUMMARY_NOUN = re.compile(
    r"\b[Tt]he (?:argument|hypothesis|finding|answer|paradox|mistake|analogy|caveat|claim)\b"
    r"(?! (?:of|that|for|in|to|from|by|about|against|behind)\b)(?:(?<!hypothesis)(?<!answer)| is\b)"
    r"|^The (?:hypothesis|answer)\b(?! (?:of|that|to|test))"
)
_BACK_REFERENCE = re.compile(
    r"^The same (?!.*\b(?:same|as|that|who|which)\b)|^(?:The|A) (?:first|second|third|last"
    r"|next|other"
    r"|remaining)(?: two| three)? (?:stud(?:y|ies)|papers?|groups?|steps?|experiments?|consequence"
    r"|mechanism|kind|type|case|option|approach)\b(?! (?:of|to|in|on|that)\b)"
    r"|\b(?:discovers?|finds?|sees?) there\b|\bin (?:each|either|both) cases?\b"
    r"|^[^,;]*\bthe (?:former|latter|aforementioned)\b"
)
_OBJECT = re.compile(r"\b(?:it|them)\b(?=[.,;:]|$)")
_PLURAL_PRONOUN = re.compile(r"\b(?:they|them|their)\b")
_MAY_BE_PLURAL = re.compile(
    r"\b(?!(?:this|thus|does|was|has|its|his|always|perhaps|sometimes)\b)\w\w+(?<![su'’])s\b"
    r"|\b(?:and|or|people|children|\w*men|data|media|\w+(?:one|body)|each|every|many|some|who|team"
    r"|al|an?)\b|&",
    re.IGNORECASE,
)
_NEW_CLAUSE = re.compile(
    r"[;:—–]| - |\b(?:and|but|or|because|that|which|who|when|while|if|unless|so|than|as|to|until"
    r"|though|although|where|before|after|since)\b|(?<= )(?:by|of|for|from|in|without) \w+ing\b",
    re.IGNORECASE,
)
_BARE_DEFINITE = re.compile(
    r"\b[Tt]he (?:whole |two )?([a-z]+)(?=[.,;]| (?:is|are|was|were|has|had|and|\w+ed the)\b)"
)
_PERSON = re.compile(r"\b(?:he|she|his|her|him)\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=. )[A-Z][a-z]|^(?!\w+(?:body|one)\b)[A-Z]\w+(?:['’]s| \w+(?:s|ed)\b)")
_NOUN_PHRASE = re.compile(r"(?:The|An?) (?:ability|capacity|tendency|way|chance) to ")
_MAIN_VERB = re.compile(r"\b(?:\w+(?:s|ed) (?:the|an?|on|with|us|that)\b|matters|\w+ed\.)")
_WORDS = range(4, 70)


def of(claim: str) -> str:
    """What keeps these words from being a claim, or "" if nothing does."""
    if len(claim.split()) not in _WORDS:
        return "length"
    for fault, pattern in _NO_CLAIM:
        if pattern.search(claim):
            return fault
    if any(claim.count(a) != claim.count(b) for a, b in ("()", "“”")) or claim.count('"') % 2:
        return "fragment"
    if _NOUN_PHRASE.match(claim) and not _AUXILIARY.search(claim) and not _MAIN_VERB.search(claim):
        return "fragment"
    if len(claim.split()) < 8 and not has_verb(claim):
        return "fragment"
    return "dangling word" if dangles(claim) else ""


def dangles(claim: str) -> bool:
    """Whether a word in it stands for something in an earlier sentence."""
    claim = _EMPTY_IT.sub("Something", claim[:600])
    if _EARLY_PRONOUN.match(claim) or _SUMMARY_NOUN.search(claim):
        return True
    if _BACK_REFERENCE.search(claim) or _lacks_an_antecedent(claim):
        return True
    if (person := _PERSON.search(claim)) and not _NAME.search(claim[: person.start()]):
        return True
    for pointer in _POINTER.finditer(claim):
        before = {english.stem(word) for word in normalize.words(claim[: pointer.start()])}
        noun = normalize.words(pointer[1] or "")
        if not noun or english.is_stop_word(noun[-1]) or english.stem(noun[-1]) not in before:
            return True
    return False


def _lacks_an_antecedent(claim: str) -> bool:
    """An object cannot stand for its own clause's subject, which would take "itself"."""
    claim = re.sub(r" \([^()]*\)", "", claim)
    if (found := _OBJECT.search(claim)) and not _NEW_CLAUSE.search(claim, 0, found.start()):
        return True
    found = _PLURAL_PRONOUN.search(claim)
    return bool(found and not _MAY_BE_PLURAL.search(claim, 0, found.start()))


def has_verb(words: str, *, surely: bool = False) -> bool:
    """Whether there seems to be a finite verb: a word that agrees with the one before it.

    Two nouns can look like that, so `surely` also asks for a known verb, or an object after it.
    """
    if _AUXILIARY.search(words):
        return True
    # In "text-based", the second half is no verb.
    found = normalize.words(_NO_PART_OF_CLAUSE.sub("", words[:300]))
    for before, word, after in zip(found, found[1:], [*found[2:], ""], strict=False):
        is_subject = before in ("it", "they") or not english.is_stop_word(before)
        if not is_subject or english.is_stop_word(word) or _NO_VERB.search(word):
            continue
        if _PAST.fullmatch(word):
            if after not in ("by", ""):
                return True
        # A plural subject takes the bare verb, and a singular one the verb in -s.
        elif bool(_PLURAL.search(before)) != word.endswith("s"):
            likely = not surely and after and not english.is_stop_word(after)
            if likely or english.stem(word) in _VERBS or after in _STARTS_AN_OBJECT:
                return True
    return False


def unintroduced(claim: str, known: Collection[str]) -> int:
    """How many things it calls "the …" without saying which, apart from the `known` terms."""
    nouns = (terms.of(found[1]) for found in _BARE_DEFINITE.finditer(claim))
    return sum(bool(noun) and noun.isdisjoint(known) for noun in nouns)


def is_talk(noun: str) -> bool:
    """Whether it names a piece of writing, so that "the paper" would not say which."""
    return bool(re.fullmatch(rf"{_TALK}s?|study|one|finding|claim|argument", noun))
