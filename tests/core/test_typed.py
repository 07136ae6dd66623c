import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import typed
from core.errors import InputError

NUMBERS = {
    "0,28": 0.28,
    "0,280": 0.28,
    "1 250,5": 1250.5,
    "1\u202f250": 1250,
    "1,250.5": 1250.5,
    "1.250,5": 1250.5,
    "1’250.5": 1250.5,
    "1,250,000": 1250000,
    "1.250.000": 1250000,
    "1.255": 1.255,
    "1250,500": 1250.5,
    " −7 ": -7,
    ".5": 0.5,
}


@pytest.mark.parametrize(("text", "value"), NUMBERS.items())
def test_a_number_is_read_as_it_was_meant(text, value):
    assert typed.number(text) == value


@pytest.mark.parametrize("text", ["1,250", "abc", "", "1,2,3", "12 5", "1e3", "nan", "1.2.3", "5 kW"])
def test_what_is_no_number_or_could_be_two_is_refused(text):
    with pytest.raises(InputError):
        typed.number(text)


@given(st.decimals(-(10**5), 10**5, places=4).map(float))
def test_a_form_reads_back_the_number_that_it_showed(value):
    assert typed.number(typed.number_text(value)) == value


def test_times_of_day():
    assert [typed.hour(text) for text in ("7", "7.5", "07:30", "24:00")] == [7, 7.5, 7.5, 24]
    for text in ("7.30", "25", "7:75"):
        with pytest.raises(InputError):
            typed.hour(text)
