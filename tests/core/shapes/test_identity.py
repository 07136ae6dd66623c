"""Names, colours and line widths."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.shapes import alignment, naming
from core.shapes.fitting import line_widths
from core.shapes.validation import elbow


def high(*hours):
    shape = np.isin(np.arange(24), hours).astype(float)
    return (shape - shape.mean()) / shape.std()


@pytest.mark.parametrize(
    ("shape", "name"),
    [
        (high(*range(8, 17)), "Midday peak"),
        (high(6, 7, 8), "Morning peak"),
        (high(14, 15, 16, 17), "Afternoon peak"),
        (high(18, 19, 20, 21), "Evening peak"),
        (high(22, 23, 0, 1, 2), "Night peak"),
        (high(7, 8, 18, 19, 20), "Morning and evening peaks"),
        (high(*range(6, 23)), "Long day"),
        (-high(*range(10, 15)), "Midday dip"),
        (0.1 * high(12), "No clear peak"),
    ],
)
def test_a_name_says_the_shape(shape, name):
    assert naming.describe(shape) == name


def test_namesakes_are_told_apart():
    shapes = np.array([high(*range(8, 16)), high(*range(8, 19)), 0.4 * high(*range(8, 16))])
    names = [identity.name for identity in alignment.identify(shapes, 3, [])]
    assert names == ["Midday peak", "Midday peak, late finish", "Midday peak, weak"]


@given(st.lists(st.sets(st.integers(0, 23), min_size=1, max_size=23), min_size=1, max_size=5))
def test_names_and_colours_are_distinct_and_follow_their_shapes(hours):
    shapes = np.array([high(*some) for some in hours] * 2)
    first = alignment.identify(shapes, len(shapes), [])
    assert len({one.name for one in first}) == len({one.colour for one in first}) == len(shapes)
    again = alignment.identify(shapes[::-1], len(shapes), [{one.colour: one for one in first}])
    assert {(one.colour, one.name, *one.shape) for one in again} == {
        (one.colour, one.name, *one.shape) for one in first
    }


def test_line_widths_follow_the_papers_rule():
    assert line_widths(np.array([7, 7])).tolist() == [2.5, 2.5]
    assert line_widths(np.array([10, 30])).tolist() == [1.5, 3.5]
    assert line_widths(np.array([1, 9, 9, 9, 9])).tolist() == [1, 3, 3, 3, 3]


def test_the_suggested_k_is_the_elbow():
    k, reason = elbow([0.3, 0.55, 0.7, 0.72, 0.73, 0.74])
    assert k == 4
    assert "70%" in reason and "15.0 points" in reason and "only 2.0" in reason
