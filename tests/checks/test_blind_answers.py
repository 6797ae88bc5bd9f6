"""Answers that were written without sight of the checks keep their verdicts."""

import json
from pathlib import Path

import pytest
from exercise import NAMES, load
from four_blanks import fill

LINES = (Path(__file__).parents[1] / "cases" / "blind.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("name", NAMES)
def test_right_ones_pass_and_wrong_ones_fail(name):
    exercise = load(name)
    answers = [a for a in map(json.loads, LINES) if a.get("exercise", "update-rule") == name]
    assert answers
    for answer in answers:
        task = answer.get("task", "update")
        source = answer.get("source") or fill(exercise.source_of(task), **answer)
        examiner = exercise.examine(exercise.sources_with(task, source), seed=None)
        in_this_cell = [
            t for t in exercise.tasks if exercise.source_of(t) == exercise.source_of(task)
        ]
        passed = all(examiner.verdict(each).passed for each in in_this_cell)
        assert passed == (answer["verdict"] == "right" or "tolerated" in answer), answer["why"]
