"""`accuracy`: the share of right predictions, whether they come flat or as a column."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Mistake, Section, Task, Trial
from perceptron_course.checks.aspects import about, only_for
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips


def cases(rng: np.random.RandomState) -> list[Case]:
    pairs: list[Any] = [([1, 0, 0, 1], [1, 0, 1, 1]), ([0, 1], [0, 1]), ([1, 0, 1], [0, 1, 0])]
    pairs += [([0, 0, 0, 1, 1, 0, 1], [0, 0, 0, 0, 0, 1, 1]), ([1], [1])]
    pairs += [(rng.permutation(n) % 2, 1 * (rng.permutation(n) < 5)) for n in (13, 23)]
    flat = [{"predictions": np.array(predictions), "y": np.array(y)} for predictions, y in pairs]
    return flat + [{**case, "predictions": case["predictions"][:, None]} for case in flat]


def form(
    t: Trial,
    line_up: Any = lambda t: (t.predictions.ravel(), t.y),
    compare: Any = np.equal,
    share: Any = lambda marks, t: np.mean(marks),
) -> Any:
    return share(compare(*line_up(t)), t)


def _share_among(marks: np.ndarray, group: np.ndarray) -> Any:
    return np.mean(marks[group.ravel() == 1])


BROADCAST = (
    "a column meets a flat array, so broadcasting compares each prediction with every label."
)
PERCENTAGE = "it returns a percentage, not a share from 0 to 1."
SLIPS = [
    Slip(
        "column_against_flat",
        BROADCAST,
        "line_up",
        lambda t: (t.predictions, t.y),
        lambda t: (t.predictions, t.y[:, None]),
        lambda t: (t.predictions.reshape(-1, 1), t.y),
        lambda t: (t.predictions.ravel(), t.y[:, None]),
    ),
    Slip(
        "column_only",
        "it works on a column, but not on a flat array.",
        "line_up",
        lambda t: (t.predictions[:, 0], t.y),
    ),
    Slip(
        "some_rows_only",
        "some of the rows are left out.",
        "line_up",
        *(
            lambda t, rows=rows: (t.predictions.ravel()[rows], t.y[rows])
            for rows in (np.s_[:1], np.s_[-1:], np.s_[1:], np.s_[:-1])
        ),
    ),
    Slip(
        "one_prediction_used",
        "one prediction is compared with all the labels.",
        "line_up",
        lambda t: (t.predictions[0], t.y),
        lambda t: (t.predictions.ravel()[0], t.y),
    ),
    Slip("counts_mistakes", "it counts the rows that are wrong.", "compare", np.not_equal),
    Slip(
        "one_class_only",
        "right answers count for only one of the classes.",
        "compare",
        np.logical_and,
        lambda p, y: p + y == 0,
    ),
    Slip(
        "errors_cancel",
        "mistakes of the two kinds cancel each other out.",
        "compare",
        lambda p, y: p - y,
        lambda p, y: y - p,
        lambda p, y: 1 - (p - y),
        lambda p, y: 1 - (y - p),
    ),
    Slip(
        "some_mistakes_pass",
        "one kind of mistake counts as right.",
        "compare",
        np.greater_equal,
        np.less_equal,
    ),
    Slip(
        "not_compared",
        "the predictions are never compared with the labels.",
        "compare",
        lambda p, y: p,
        lambda p, y: y,
    ),
    Slip("doubled", "the share is doubled.", "share", lambda marks, t: 2 * np.mean(marks)),
    Slip(
        "count_not_share",
        "it returns a count of rows, not their share.",
        "share",
        lambda marks, t: np.sum(marks),
    ),
    Slip(
        "percentage",
        PERCENTAGE,
        "share",
        lambda marks, t: 100 * np.mean(marks),
    ),
    Slip(
        "not_averaged",
        "it returns a value for each row, not one number.",
        "share",
        lambda marks, t: marks,
        lambda marks, t: marks / len(t.y),
    ),
    Slip(
        "all_or_nothing",
        "it gives only 0 or 1, never a share in between.",
        "share",
        lambda marks, t: np.all(marks),
        lambda marks, t: np.any(marks),
    ),
    Slip(
        "share_upside_down",
        "the division is upside down.",
        "share",
        lambda marks, t: len(t.y) / np.sum(marks),
    ),
    Slip(
        "wrong_total",
        "the count is divided by something other than the number of rows.",
        "share",
        *(lambda marks, t, by=by: np.sum(marks) / by for by in (2, 30, 100)),
        *(lambda marks, t, off=off: np.sum(marks) / (len(t.y) + off) for off in (1, -1)),
        lambda marks, t: np.sum(marks) / np.sum(t.y),
        lambda marks, t: np.sum(marks) / np.sum(1 - marks),
        lambda marks, t: np.mean(marks) / len(t.y),
    ),
    Slip(
        "counts_to_one",
        "the count of right rows never gets past 1.",
        "share",
        lambda marks, t: np.any(marks) / len(t.y),
    ),
    Slip(
        "one_class_only",
        "it scores the rows of class 1 alone.",
        "share",
        lambda marks, t: _share_among(marks, t.y),
        lambda marks, t: _share_among(marks, t.predictions),
    ),
]
_by_slips = by_slips(
    form,
    SLIPS,
    [
        ROUNDED,
        Mistake("percentage", PERCENTAGE, when=lambda t: abs(t.actual - 100 * t.expected) < 1),
        only_for(
            "flat_only",
            "it works on flat predictions, but not on a column.",
            lambda t: t.predictions.ndim == 1,
        ),
        only_for(
            "column_only",
            "it works on a column, but not on a flat array.",
            lambda t: t.predictions.ndim == 2,
        ),
    ],
)

accuracy = Task(
    "accuracy",
    "accuracy",
    Section("06-training-and-testing", "Accuracy"),
    cases,
    [
        Mistake(
            "column_against_flat", BROADCAST, lambda t: np.sum(t.predictions == t.y) / len(t.y)
        ),
        Mistake("constant_output", "it gives 0 whatever the predictions are.", lambda t: 0),
        Mistake("constant_output", "it gives 1 whatever the predictions are.", lambda t: 1),
        Mistake(
            "returns_text",
            "it returns text, not a number.",
            when=lambda t: isinstance(t.actual, str),
        ),
        Mistake(
            "totals_compared",
            "it compares how many 1s there are, not each prediction with its own label.",
            lambda t: 1 - abs(t.predictions.mean() - t.y.mean()),
        ),
        Mistake(
            "returns_in_loop",
            "only the first row is counted.",
            lambda t: (t.predictions.flat[0] == t.y[0]) / len(t.y),
        ),
    ],
    diagnose=lambda trials: about(_by_slips, [t for t in trials if len(t.y) > 1]),
    tolerance=TOLERANCE,
)
