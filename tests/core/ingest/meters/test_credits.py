"""Credit notes, reversals and rebills."""

import pytest

from core.ingest.options import Question
from tests.core.ingest.meters.billing import BILLS, HEAD, JUNE, MARCH, MONTHS, USE, bills, table

CREDITS = [
    (["0,-50"], (5000, 450)),
    (["-3800,-380"], (1200, 120)),
    (["0,-50", "-1000,-100"], (4000, 350)),
    (["-5000,-500"], (0, 0)),
    (["-5000,-500", "1200,120"], (1200, 120)),
    (["-5000,-500", "6000,600"], (6000, 600)),
    (["-5000,-500", "5000,450"], (5000, 450)),
    (["-5000,-500", "5000,500"], (5000, 500)),
]


@pytest.mark.parametrize(
    ("cells", "march"), [*CREDITS, ([",-50"], (5000, 450)), (["0,20", ",5"], (5000, 525))]
)
def test_a_credit_is_netted_with_its_bill(load, cells, march):
    lines = [HEAD, *BILLS, *(f"Hall,{MARCH},{cell}" for cell in cells)]
    for _ in range(2):
        assert bills(load(lines)) == [(1000, 100), (1100, 110), march, (900, 90)]


@pytest.mark.parametrize(("cells", "march"), CREDITS)
@pytest.mark.parametrize("further", [[], [f"Hall,{JUNE},700,70"]])
def test_a_later_files_credit_counts_once(load, cells, march, further):
    load([HEAD, *BILLS])
    for _ in range(2):
        imported = load([HEAD, *(f"Hall,{MARCH},{cell}" for cell in cells), *further])
        assert bills(imported)[:4] == [(1000, 100), (1100, 110), march, (900, 90)]
        assert len(imported.table) == 1


@pytest.mark.parametrize("names", [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_a_credit_among_several_files(load, write, names):
    write([HEAD, *BILLS], names[0])
    folder = write([HEAD, f"Hall,{MARCH},-3800,-380"], names[1]).parent
    for _ in range(2):
        assert bills(load(folder))[2] == (1200, 120)


def test_the_first_file_again_keeps_the_credit(load):
    load([HEAD, *BILLS])
    load([HEAD, f"Hall,{MARCH},0,-50"])
    assert bills(load([HEAD, *BILLS]))[2] == (5000, 450)


def test_a_second_credit_is_a_question(load):
    load([HEAD, *BILLS, f"Hall,{MARCH},0,-50"])
    second = [HEAD, f"Hall,{MARCH},0,-80"]
    with pytest.raises(Question, match="credited before"):
        load(second)
    assert bills(load(second, this_time=("second credit=further",)))[2] == (5000, 370)


@pytest.mark.parametrize("is_later", [False, True])
def test_a_credit_for_several_bills_is_shared_by_their_use(load, is_later):
    credit = "Hall,2025-01-01,2025-02-28,-210,-21"
    if is_later:
        load([HEAD, *BILLS])
    for _ in range(2):
        imported = load([HEAD, credit] if is_later else [HEAD, *BILLS, credit])
        assert bills(imported) == [(900, 90), (990, 99), (5000, 500), (900, 90)]


@pytest.mark.parametrize("is_later", [False, True])
def test_one_rebill_for_two_reversed_bills(load, is_later):
    rows = ["Hall,2025-02-01,2025-03-31,-6100,-610", "Hall,2025-02-01,2025-03-31,2000,200"]
    if is_later:
        load([HEAD, *BILLS])
    for _ in range(2):
        imported = load([HEAD, *rows] if is_later else [HEAD, *BILLS, *rows])
        assert bills(imported) == [(1000, 100), (2000, 200), (900, 90)]


def test_a_rebill_whose_first_bill_was_never_imported(load):
    for _ in range(2):
        imported = load([HEAD, *BILLS[:2], f"Hall,{MARCH},-5000,-500", f"Hall,{MARCH},1200,120"])
        assert bills(imported)[2] == (1200, 120)


def test_a_credit_dated_one_day_goes_to_that_days_bill(load):
    assert bills(load([HEAD, *BILLS, "Hall,2025-03-20,2025-03-20,0,-50"]))[2:] == [(5000, 450), (900, 90)]


def test_a_later_credit_on_two_tariffs(load):
    load(table("Day (kWh),Night (kWh),cost", "{use},300,100"))
    for _ in range(2):
        imported = load(["meter,start,end,Day (kWh),Night (kWh),cost", f"Hall,{MARCH},-1000,-100,-30"])
        assert bills(imported)[2] == (4200, 70)


def test_a_credit_in_cubic_metres(load):
    head = "meter,start,end,gas (m3),cost"
    load([head, *BILLS])
    for _ in range(2):
        assert bills(load([head, f"Hall,{MARCH},-4000,-400"]))[2] == (10_600, 100)


@pytest.mark.parametrize("fuel", ["electricity", "gas"])
def test_a_catch_up_bill_is_kept(load, fuel):
    for _ in range(2):
        imported = load([HEAD, *BILLS, f"Hall,{JUNE},-3000,-300"], fuel=fuel)
        assert bills(imported)[4] == (-3000, -300)
        assert imported.totals == {fuel: 5000}


def test_many_negative_electricity_bills_may_be_feed_in(load):
    lines = [
        HEAD,
        *(f"Hall,{month},-{use},-9" for month, use in zip(MONTHS, USE, strict=True)),
        f"Hall,{JUNE},70,7",
    ]
    with pytest.raises(Question, match="negative use and cost"):
        load(lines)
    assert load(lines, this_time=("negative bills=other",)).totals == {"electricity": 70, "fed_in": 8000}


@pytest.mark.parametrize(("amount", "once", "each"), [(-50, 450, 400), (20, 520, 540)])
def test_equal_lines_on_one_bill(load, amount, once, each):
    line = f"Hall,{MARCH},0,{amount}"
    lines = [HEAD, *BILLS, line, line]
    with pytest.raises(Question, match="same amount"):
        load(lines)
    for answer, cost in (("once", once), ("each", each)):
        for _ in range(2):
            assert bills(load(lines, answer, this_time=(f"equal lines={answer}",)))[2] == (5000, cost)
    assert bills(load([HEAD, *BILLS, line, *BILLS, line], "pasted twice"))[2] == (5000, once)
    numbered = [f"{row},{f'N{at}' if at else 'invoice number'}" for at, row in enumerate(lines)]
    assert bills(load(numbered, "numbered"))[2] == (5000, each)


def test_credit_notes_under_their_own_dates_do_not_pass_for_readings(load):
    with pytest.raises(Question, match="credit notes"):
        load([HEAD, "Hall,2025-03-04,2025-03-05,0,-50", "Hall,2025-03-09,2025-03-10,0,-20"])
