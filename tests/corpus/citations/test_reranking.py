from corpus.citations.candidate import Candidate
from corpus.citations.matching.ranking import Context
from corpus.citations.reranking import by_meaning
from papers.record import Record

CONTEXT = Context("a study found that nocturnal birds of prey locate rodents by sound")
TAX, STEEL, OWLS = (
    Candidate(Record({"title": title}))
    for title in ("Sound tax policy", "Locating cracks in steel", "How owls hear mice at night")
)


def test_a_candidate_that_says_the_same_in_other_words_moves_up(models):
    assert by_meaning(CONTEXT, [TAX, STEEL, OWLS]).index(OWLS) < 2


def test_without_the_model_the_order_stands():
    assert by_meaning(CONTEXT, [TAX, STEEL, OWLS]) == [TAX, STEEL, OWLS]
