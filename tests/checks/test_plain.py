import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays

from autograder.errors import CourseError
from autograder.release.blanks import blank_out
from perceptron_course.checks.plain import Opaque, decode, encode, same, show


def crossed(value):
    return decode(json.loads(json.dumps(encode(value))))


@given(arrays.arrays(arrays.floating_dtypes() | arrays.integer_dtypes(), arrays.array_shapes()))
def test_an_array_crosses_unchanged(array):
    np.testing.assert_array_equal(crossed(array), array, strict=False)


def test_an_object_leaves_only_its_name():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert crossed([Agreeable()]) == [Opaque("Agreeable")]
    assert not same(crossed(Agreeable()), 1)


@pytest.mark.parametrize(
    ("actual", "is_same"),
    [
        ([True, False], True),
        ((1.0, 0.0), True),
        ([[1], [0]], False),
        (["1", "0"], False),
        (1, False),
        ([1, np.nan], False),
        (None, False),
    ],
)
def test_values_count_and_containers_do_not(actual, is_same):
    assert same(crossed(actual), np.array([1, 0])) == is_same


@pytest.mark.parametrize(
    ("solution", "released"),
    [
        ("w[η] += (a - b) * c  # blank", "w[η] += ...  # your code"),
        ("def f():\n    return a, b  # blank", "def f():\n    return ...  # your code"),
        ("a = (\n    b\n    + c  # blank\n)", None),
        ("a = (\n    b + c\n)  # blank\nd = 1", "a = ...  # your code\nd = 1"),
        ("a = 1  # blank line follows", "a = 1  # blank line follows"),
        ("if a:  # blank\n    pass", None),
    ],
)
def test_blanks(solution, released):
    if released is None:
        with pytest.raises(CourseError, match="must end an assignment"):
            blank_out(solution)
    else:
        assert blank_out(solution) == released


def test_numpys_scalars_are_shown_as_plain_numbers():
    assert show([np.int64(0), np.float32(0.5), np.True_]) == "[0, 0.5, True]"
