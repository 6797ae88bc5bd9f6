"""`confusion`: the table of true classes against predictions."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Mistake, Section, Task, Trial
from perceptron_course.checks.slips import Slip, by_slips

CONFUSION = Section("12-many-classes", "The confusion matrix")


def confusion_cases(rng: np.random.RandomState) -> list[Case]:
    def case(y: Any, predictions: Any, n_classes: int) -> Case:
        return {"y": np.array(y), "predictions": np.array(predictions), "n_classes": n_classes}

    return [
        case([0, 0, 1, 2, 2, 2], [0, 1, 1, 0, 0, 2], 3),
        case([0, 1, 1], [0, 0, 1], 3),  # the last class never appears
        case([2, 2, 0], [0, 2, 0], 3),  # nor does a middle one
        case([1, 2, 2, 1], [2, 2, 1, 2], 3),  # nor does the first
        case([0, 1, 1, 0], [2, 1, 0, 2], 3),  # a class is only predicted
        case([2, 1, 0, 2], [0, 1, 1, 0], 3),  # a class is never predicted
        case([1, 1, 0], [0, 0, 1], 2),
        case([1, 0] + [1] * 256, [0, 1] + [1] * 256, 2),  # a count too large for a byte
        case(rng.permutation(24) % 12, rng.permutation(24) % 12, 12),
        case(rng.randint(0, 5, 40), rng.randint(0, 5, 40), 5),
    ]


def confusion_form(
    t: Trial,
    size: Any = lambda t: t.n_classes,
    examples: Any = lambda y, p: zip(y, p),
    entry: Any = lambda i, j: (i, j),
    count: Any = lambda n: n + 1,
    finish: Any = np.array,
) -> Any:
    counts = np.zeros((size(t), size(t)))
    for target, prediction in examples(t.y, t.predictions):
        counts[entry(target, prediction)] = count(counts[entry(target, prediction)])
    return finish(counts)


CONFUSION_SLIPS = [
    Slip(
        "transposed",
        "the predictions run down the rows. A row should be a true class.",
        "entry",
        lambda i, j: (j, i),
    ),
    Slip(
        "one_index_twice",
        "the same label picks both the row and the column, so all counts land on the diagonal.",
        "entry",
        lambda i, j: (i, i),
        lambda i, j: (j, j),
    ),
    Slip(
        "whole_row_counted",
        "an example adds to whole rows or columns. Either an index is missing, or the rows are "
        "all one list, as `[row] * n` makes them.",
        "entry",
        lambda i, j: i,
        lambda i, j: j,
        lambda i, j: [i, j],
        lambda i, j: (slice(None), j),  # as when the rows are one list, repeated
    ),
    Slip(
        "counted_from_one",
        "every count is one row and one column out. Classes are numbered from 0.",
        "entry",
        lambda i, j: (i - 1, j - 1),
    ),
    Slip(
        "never_past_one",
        "no entry gets past 1: a repeated pair counts once. Both `=` in a loop, and `+=` with "
        "whole arrays as indices, do that.",
        "count",
        lambda n: 1,
    ),
    Slip(
        "right_ones_only",
        "it counts only the examples that were predicted right.",
        "examples",
        lambda y, p: zip(y[y == p], p[y == p]),
    ),
    Slip(
        "mistakes_only",
        "it counts only the mistakes. The right predictions belong on the diagonal.",
        "examples",
        lambda y, p: zip(y[y != p], p[y != p]),
    ),
    Slip(
        "every_pair_counted",
        "each label is paired with every prediction, not only with its own.",
        "finish",
        lambda c: np.outer(c.sum(axis=1), c.sum(axis=0)),
    ),
    Slip(
        "examples_skipped",
        "some examples are never counted.",
        "examples",
        lambda y, p: zip(y[:-1], p),
        lambda y, p: zip(y[1:], p[1:]),
    ),
    Slip(
        "class_skipped",
        "the first or the last class is never counted.",
        "finish",
        lambda c: np.pad(c[1:, 1:], (1, 0)),
        lambda c: np.pad(c[:-1, :-1], (0, 1)),
    ),
    Slip(
        "or_for_and",
        "an example counts if its label or its prediction matches. Both must.",
        "finish",
        lambda c: np.add.outer(c.sum(axis=1), c.sum(axis=0)) - c,
        lambda c: np.add.outer(c.sum(axis=1), c.sum(axis=0)),
    ),
    Slip(
        "one_example_only",
        "only one example is counted. See which lines are inside the loop.",
        "examples",
        lambda y, p: [(y[0], p[0])],
        lambda y, p: [(y[-1], p[-1])],
    ),
    Slip(
        "labels_used_as_positions",
        "the labels are used as positions in `y` or `predictions`.",
        "examples",
        lambda y, p: zip(y[y], p[y]),
        lambda y, p: zip(y, p[y]),
    ),
    Slip(
        "size_from_data",
        "the size of the matrix comes from the data. It should come from `n_classes`.",
        "size",
        lambda t: t.y.max() + 1,
        lambda t: len(set(t.y)),
        lambda t: len(t.y),
    ),
    Slip(
        "size_wrong",
        "the matrix doesn't have `n_classes` rows and columns.",
        "size",
        lambda t: t.n_classes + 1,
        lambda t: 10,
        lambda t: 3,
    ),
    Slip(
        "starts_at_one",
        "the counts don't all start at 0.",
        "finish",
        lambda c: c + 1,
        lambda c: c + np.eye(len(c)),
    ),
    Slip(
        "counted_both_ways",
        "each example is also counted with its row and column swapped.",
        "finish",
        lambda c: c + c.T,
        lambda c: c + c.T - np.diag(c.diagonal()),
    ),
    Slip(
        "shares_for_counts",
        "it gives shares, where plain counts are wanted.",
        "finish",
        lambda c: c / c.sum(),
        lambda c: c / c.sum(axis=1, keepdims=True),
        lambda c: c / c.sum(axis=1),
        lambda c: c / c.sum(axis=0),
    ),
    Slip(
        "count_overflows",
        "a large count wraps round: its type is too small.",
        "count",
        lambda n: (n + 1) % 256,
    ),
    Slip("counted_down", "the counts go down, not up.", "count", lambda n: n - 1),
    Slip("nothing_counted", "the matrix stays full of zeros.", "finish", np.zeros_like),
]


def _class_absent(t: Trial) -> bool:
    return len({*t.y} & {*t.predictions}) < t.n_classes


CLASS_ABSENT = Mistake(
    "absent_class_mishandled",
    "it goes wrong when a class is missing from the labels or from the predictions. That class "
    "still has its own row and column.",
    when=_class_absent,
)
TOTAL_WRONG = Mistake(
    "total_wrong",
    "the counts don't add up to the number of examples. Each should be counted just once.",
    when=lambda t: np.shape(t.actual) == t.expected.shape and np.sum(t.actual) != len(t.y),
)

confusion = Task(
    "confusion",
    "confusion",
    CONFUSION,
    confusion_cases,
    [
        Mistake(
            "examples_skipped",
            "it counts only as many examples as there are classes.",
            lambda t: confusion_form(t, examples=lambda y, p: zip(y[: t.n_classes], p)),
        ),
        Mistake(
            "size_from_data",
            "its size is wrong when a class is missing. The size should come from `n_classes`.",
            when=lambda t: (
                _class_absent(t) and not t.fault and np.shape(t.actual) != t.expected.shape
            ),
        ),
    ],
    diagnose=by_slips(confusion_form, CONFUSION_SLIPS, [CLASS_ABSENT, TOTAL_WRONG]),
    max_lines=300_000,  # so that pairing every label with every prediction still ends
)
