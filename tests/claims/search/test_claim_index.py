from contextlib import suppress

import pytest
from django.db import transaction

from claims.search.index import Index
from claims.services import claims, withdrawal
from tests.support.library import make_claim, make_paper


@pytest.fixture
def read():
    return []


@pytest.fixture
def holders(db, read):
    def terms_of(text):
        read.append(text)
        return tuple(text.split())

    index = Index(terms_of)

    def holders():
        with index.current():
            return index.holders

    return holders


def test_only_what_has_changed_is_read_again(holders, read, actor):
    assert holders() == {}
    otters, voles = make_claim("Otters swim"), make_claim("Voles swim")
    assert holders() == {"Otters": [otters.pk], "Voles": [voles.pk], "swim": [otters.pk, voles.pk]}
    make_paper("Rivers")
    claims.edit(actor, otters, scope="In summer")
    claims.edit(actor, voles, text="Voles dig")
    both = {"Otters": [otters.pk], "swim": [otters.pk], "Voles": [voles.pk], "dig": [voles.pk]}
    assert holders() == both
    assert read == ["Otters swim", "Voles swim", "Voles dig"]
    withdrawal.withdraw(actor, otters)
    assert holders() == {"Voles": [voles.pk], "dig": [voles.pk]}
    withdrawal.restore(actor, otters)
    assert holders() == both


def test_another_history_with_the_same_ids_is_noticed(holders):
    with suppress(ZeroDivisionError), transaction.atomic():
        make_claim("Otters")
        assert list(holders()) == ["Otters"]
        raise ZeroDivisionError
    make_claim("Voles")
    assert list(holders()) == ["Voles"]
