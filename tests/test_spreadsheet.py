import pytest

from helpers._spreadsheet import as_text


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1"])
def test_text_that_starts_like_a_formula_gets_an_apostrophe(text):
    assert as_text(text) == "'" + text


@pytest.mark.parametrize("value", ["a=b", "", -5, None])
def test_anything_else_is_left_alone(value):
    assert as_text(value) == value
