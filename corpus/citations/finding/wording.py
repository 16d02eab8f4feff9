"""The words with which English speaks of works, of those who make them, and of what they do."""

import re

BOOK = r"book|monograph|textbook|memoir|treatise|bestseller|best-seller|biography|novel|volume"
POST = r"blog\s?post|post|blog|piece|column|op-ed|editorial|newsletter|explainer|write-?up"
_PAPER = (
    r"paper|study|preprint|pre-print|article|report|meta-analysis|review|survey|thesis|dissertation"
    r"|manuscript|commentary|chapter|essay"
)
STUDY = rf"{_PAPER}|trial|experiment|analysis|replication|investigation|poll"
# What has a title. A trial or an experiment has at most a name.
WRITING = rf"(?:{_PAPER}|{BOOK}|{POST})"
WORK = rf"(?:{STUDY}|{BOOK}|{POST})"
RESEARCHERS = (
    r"(?:team|group|lab|researchers?|scientists?|scholars?|academics|engineers|investigators"
    r"|[a-z]{3,14}(?:ologists?|icians?|icists?)|economists?|linguists?|philosophers?|chemists?"
    r"|historians?|astronomers?|neuroscientists?|psychiatrists?|doctors|analysts)"
)
PUBLISHED = (
    r"(?:publish(?:ed|es)|wrote|written|(?:co-?)?authored|co-?wrote|co-?signed|penned|put\sout)"
)
# Verbs that say that a study was made, and verbs that may only report an opinion.
FOUND = (
    r"(?:found|finds?|show(?:ed|n|s|ing)?|demonstrat(?:ed?|es|ing)|discover(?:ed|s)?|prov(?:ed|es)"
    r"|report(?:ed|s)|reveal(?:ed|s|ing)?|conclud(?:ed?|es|ing)|confirm(?:ed|s)?|measure[ds]"
    r"|estimate[ds]|document(?:ed|ing)|establishe[ds]|observe[ds]|identifie[ds]|replicate[ds]"
    r"|teste?d|analy[sz]e[ds]|examine[ds]|investigate[ds]|compare[ds]|tracked|followed|surveyed"
    r"|studied|quantifie[ds]|calculate[ds]|linked|recruited|scanned|trained|propose[ds]"
    r"|introduce[ds]|formali[sz]e[ds]|coined|finding|pooled|randomi[sz]ed)"
)
SAID = (
    r"(?:argu(?:ed?|es|ing)|suggest(?:s|ed|ing)?|claim(?:s|ed)?|contend(?:s|ed)?|describe[ds]?"
    r"|explain(?:s|ed)?|explore[ds]?|discuss(?:es|ed)?|writes?|wrote|note[ds]?|warn(?:s|ed)?"
    r"|asks?|asked|says?|said|makes?\sthe\scase|made\sthe\scase|la(?:ys?|id)\sout|sets?\sout"
    r"|points?\sout|pointed\sout|puts?\sit|outline[ds]?|present(?:s|ed)?|develop(?:s|ed)?"
    r"|defend(?:s|ed)?|challenge[ds]|extend(?:s|ed)|indicate[ds]?|recount(?:s|ed)|trace[ds]"
    r"|cover(?:s|ed)|detail(?:s|ed)|offer(?:s|ed)|calls?|called)"
)
_PERIODICAL = re.compile(
    r"(?i)\b(?:magazine|newspaper|blog|substack|medium|wired|times|guardian|atlantic|new\syorker"
    r"|economist|technology\sreview|news|(?:previous|earlier|last|my)\sarticle)\b"
)
# Bodies whose names have a person's shape. Those with a telling word in them need no list.
_BODY = re.compile(
    r"""\b(?:Google|DeepMind|OpenAI|Anthropic|Meta|Facebook|Microsoft|Apple|Amazon|Nvidia|IBM|Intel
    |DeepSeek|Mistral|Alibaba|Baidu|Tesla|Netflix|Twitter|Uber|Hugging\sFace|Pfizer|Moderna|Gallup
    |Pew|McKinsey|Deloitte|Gartner|Goldman|Reuters|Bloomberg|Cochrane|Brookings|Wired|Harvard
    |Stanford|Oxford|Cambridge|Princeton|Yale|Berkeley|Cornell|Columbia|Caltech|Carnegie|Hopkins
    |Planck|Penguin|Springer|Elsevier|Wiley|Routledge|Bank|Fund|Books|House|Monde|Spiegel|Health
    |Medicine|America|Europe|China|Britain|France|Germany|India|Japan|Canada|Australia|Africa
    |State|States|New|North|South|Earth|World|International|National)\b|\b[A-Z]{2}""",
    re.VERBOSE,
)


def names_a_body(names: str) -> bool:
    return bool(_BODY.search(names))


def type_of(phrase: str) -> str:
    """The CSL type that a phrase shows, by the last noun in it that names a work."""
    nouns = re.findall(rf"\b{WORK}\b", phrase)
    noun = nouns[-1] if nouns else ""
    if re.fullmatch(BOOK, noun):
        return "book"
    if re.fullmatch(POST, noun) or (noun == "article" and _PERIODICAL.search(phrase)):
        return "webpage"
    return ""
