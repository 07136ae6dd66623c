"""The Cambridge estate has no use types, and some of its meters copy each other."""

import re

import pytest

from core.errors import InputError
from dashboard.pages import all_pages


def draw(name, slot, dataset, **values):
    page = all_pages()[name]
    return page.slots[slot].draw(page.view_of(values, dataset))


@pytest.mark.parametrize(("page", "slot"), [("benchmark", "composition"), ("gcc", "make-up")])
def test_a_chart_by_use_says_where_to_give_the_uses(estate, page, slot):
    with pytest.raises(InputError, match="under Data, Buildings"):
        draw(page, slot, estate)


def test_togethers_finding_accounts_for_every_building(estate):
    finding = draw("gcc", "headline", estate).finding
    grouped, everyone, _, alone, copies = map(int, re.findall(r"\b\d+\b", finding))
    assert grouped + alone + copies == everyone
