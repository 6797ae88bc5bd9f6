"""The sample of ways to fill the core exercise's four blanks."""

import json
from pathlib import Path

import pytest
from exercise import load
from four_blanks import fill

ANSWERS = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "cases" / "answers.jsonl").read_text().splitlines()
]
# The sample's names that differ from ours.
OUR_NAMES = {
    "weight_sign_flipped": "weights_sign_flipped",
    "pm1_rule_on_01_labels": "class_0_never_corrected",
    "extra_target_factor": "class_0_never_corrected_in_weights",
    "xi_in_predict": "unknown_name",
}
BY_ID = {
    "old_value_bias": "old_value_added_twice_in_bias",
    "iris_labels": "hard_coded_outputs+not_updated",
    "iris_and_lookup": "hard_coded_outputs+not_updated",
    "iris_petal_rule": "weights_ignored",
}


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["id"])
def test_verdict_and_name(answer):
    exercise = load("update-rule")
    source = fill(exercise.source_of("update"), **answer)
    examiner = exercise.examine(exercise.sources_with("update", source))
    verdicts = [examiner.verdict(task) for task in exercise.tasks]
    found = {verdict.mistake for verdict in verdicts if not verdict.passed}
    label = BY_ID.get(answer["id"]) or OUR_NAMES.get(answer["mistake"], answer["mistake"])
    assert found == set(label.split("+") if label else []), [v.message for v in verdicts]
    assert examiner.verdict("moons").passed
    for verdict in verdicts:
        assert "self.predict(xi))" not in verdict.message or "Line " in verdict.message


@pytest.mark.parametrize(
    ("predict", "hinted"), [("X @ self.w >= 0", True), ("(self.net_input(X) >= 0).int()", False)]
)
def test_a_close_name_is_offered_only_from_the_object_that_was_asked(predict, hinted):
    exercise = load("update-rule")
    source = fill(exercise.source_of("update"), predict=predict)
    verdict = exercise.examine(exercise.sources_with("update", source)).verdict("predict")
    assert verdict.mistake == "unknown_attribute"
    assert ("does have" in verdict.says) == hinted
