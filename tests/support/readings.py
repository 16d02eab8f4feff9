"""Look at a reading's spans as the words that they cover."""


def spans(reading, kind):
    return [(reading.text[start:end], *rest) for start, end, *rest in getattr(reading, kind)]


def keeps_the_convention(reading):
    text = reading.text
    assert text == text.strip()
    assert not any(gap in text for gap in ("\n\n\n", "  ", " \n", "\n "))
    assert all(character >= " " or character == "\n" for character in text)
    for start, end, *_ in (*reading.sections, *reading.links, *reading.emphasis, *reading.keys):
        assert 0 <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
