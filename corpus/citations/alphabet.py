"""The capital letters of the Latin, Greek and Cyrillic alphabets, for which `re` has no class."""

from itertools import groupby


def _capitals(*blocks: range) -> str:
    """Runs are given as ranges, since patterns take time to compile for each item of a class."""
    runs = (
        "".join(run)
        for block in blocks
        for is_capital, run in groupby(map(chr, block), str.isupper)
        if is_capital
    )
    return "".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else run for run in runs)


# To stand between square brackets.
UPPER = _capitals(range(0x41, 0x430), range(0x1E00, 0x1F00))
# The further Cyrillic letters are met in references, and not in English prose.
UPPER_IN_REFERENCES = UPPER + _capitals(range(0x430, 0x530))
