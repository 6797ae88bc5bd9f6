"""Whatever a learner's code returns, the judge gives a verdict and a message, and never raises."""

import numpy as np
import pytest
from exercise import NAMES, load

from perceptron_course.checks.judging import judge
from perceptron_course.checks.plain import decode, encode

DISTORTIONS = [
    lambda value: np.asarray(value) + 3 + np.tanh(value),
    lambda value: np.asarray(value) * np.nan,
    lambda value: np.ravel(value)[:0],
    lambda value: np.tile(value, (2, 1, 3)),
    lambda value: [value, [value]],
    lambda value: {"a": value},
    lambda _: "text",
    lambda _: None,
    lambda _: object(),
]


def distorted(value, distort):
    """The same structure, with each number or array in it distorted."""
    if isinstance(value, dict):
        return {key: distorted(item, distort) for key, item in value.items()}
    if isinstance(value, list):
        return [distorted(item, distort) for item in value]
    return value if value is None or isinstance(value, str) else distort(value)


@pytest.mark.parametrize("name", NAMES)
def test_a_distorted_result_fails_with_a_message(name):
    exercise = load(name)
    for task in exercise.tasks.values():
        key = exercise.key(task.name, None)
        for number, distort in enumerate(DISTORTIONS):
            outcomes = [{"value": encode(distorted(decode(v), distort))} for v in key.expected]
            verdict = judge(task, key, outcomes)
            assert verdict.message.startswith(f"✗ {task.name}: "), (task.name, number)


def test_a_result_too_odd_to_describe_does_not_reveal_the_references():
    exercise = load("features-and-kernels")
    key = exercise.key("kernel-map", None)
    uneven = {"value": encode([np.ones((1, 2)), np.ones((1, 3))])}
    verdict = judge(exercise.tasks["kernel-map"], key, [uneven] * len(key.cases))
    assert "yours gave [[[1, 1]], [[1, 1, 1]]]" in verdict.message
    assert "should be [" not in verdict.message


def test_a_lost_axis_is_shown_with_both_values():
    exercise = load("gradients")
    key = exercise.key("forward", None)
    outcomes = [{"value": encode(np.squeeze(decode(value)))} for value in key.expected]
    verdict = judge(exercise.tasks["forward"], key, outcomes)
    assert verdict.mistake == "axis_lost"
    assert "should be [-7], of shape (1,). Yours is -7." in verdict.message
