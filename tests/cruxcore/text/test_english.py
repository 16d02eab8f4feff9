import pytest

from cruxcore.text import english


@pytest.mark.parametrize(
    ("word", "prefix"),
    [("study", "stud"), ("studies", "studi"), ("analysed", "analy"), ("dying", "dying")],
)
def test_a_stems_prefix_begins_its_word_and_is_never_a_letter_or_two(word, prefix):
    assert english.stem_prefix(word) == prefix
