"""`radius`: the length of the longest extended row."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from perceptron_course.checks import Case, Mistake, Section, Task, Trial, same
from perceptron_course.checks.aspects import INPUT_CHANGED, integers_in, twice
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips, clue
from perceptron_course.models import margin as book

MEASURES = Section("09-why-it-converges", "Margin and radius")


def picking(wanted: str, right: Any, opposite: Slip) -> list[Slip]:
    """Wrong ways to get one number from a number for each row."""
    return [
        opposite,
        Slip("mean_of_rows", f"it takes the mean over the rows, not {wanted}.", "pick", np.mean),
        Slip("sum_of_rows", f"it adds up the rows' values, and needs {wanted}.", "pick", np.sum),
        Slip("no_row_picked", f"it gives a value for every row, not {wanted}.", "pick", np.array),
        Slip(
            "position_returned",
            "it uses the position of a row, not that row's value.",
            "pick",
            np.argmax,
            np.argmin,
        ),
        Slip("first_row_only", "it looks at the first row alone.", "pick", lambda v: v[0]),
        Slip("last_row_only", "only the last row counts.", "pick", lambda v: v[-1]),
        Slip(
            "row_skipped",
            "the first or the last row is never looked at.",
            "pick",
            lambda v: right(v[1:]),
            lambda v: right(v[:-1]),
            *(lambda v, kept=kept: right([0, *v[kept]]) for kept in (np.s_[1:], np.s_[:-1])),
        ),
    ]


def radius_cases(rng: np.random.RandomState) -> list[Case]:
    by_hand = [
        [[1.0, 0], [2, -2], [0, 1]],
        [[-4.0, -8], [6.5, 6], [8.5, 0]],  # the largest sum and largest entry are in other rows
        [[0.25], [0.5], [-0.75]],
        [[0.0, 0], [0.25, -0.5]],
        [[-2.0, 0.5, -3]],
        [[1.0, 0], [2, -3], [0, 1]],
        [[1, 0], [2, -3], [0, 1]],  # the same in integers
    ]
    drawn = [rng.normal(0, 3, shape) for shape in [(1, 1), (1, 3), (7, 4)]]
    drawn[-1][-1] += 30  # the last of many rows is the longest
    return [{"X": np.array(X)} for X in [*by_hand, *drawn]]


def radius_form(
    t: Trial, extend: Any = book.extend, length: Any = lambda E: norm(E, axis=1), pick: Any = np.max
) -> Any:
    return pick(length(extend(t.X)))


RADIUS_SLIPS = [
    Slip("one_not_added", "the rows are not extended with a 1.", "extend", np.array),
    Slip(
        "extended_twice",
        "the rows are extended with a 1 twice.",
        "extend",
        lambda X: book.extend(book.extend(X)),
    ),
    Slip(
        "one_added_to_entries",
        "it adds 1 to each entry. The 1 should be a further entry of each row.",
        "extend",
        lambda X: X + 1,
    ),
    Slip(
        "ones_added_as_row",
        "the ones become a new row of the table, where each row needs a new entry.",
        "extend",
        lambda X: np.vstack([X, np.ones(X.shape[1])]),
    ),
    Slip(
        "feature_count_fixed",
        "it uses two features only.",
        "extend",
        lambda X: book.extend(X[:, [0, 1]]),
        lambda X: book.extend(X[:, :2]),
    ),
    Slip(
        "wrong_axis",
        "it measures the columns, not the rows.",
        "length",
        lambda E: norm(E, axis=0),
        lambda E: np.hypot(norm(E[:, :-1], axis=0), 1),
    ),
    Slip(
        "root_taken_twice",
        "it takes the root of what is a length already.",
        "length",
        lambda E: np.sqrt(norm(E, axis=1)),
        lambda E: np.sqrt(norm(E[:, :-1], axis=1) + 1),
    ),
    Slip(
        "feature_overwritten",
        "the 1 replaces a feature. It should be a further entry.",
        "extend",
        lambda X: book.extend(X[:, :-1]),
        lambda X: book.extend(X[:, 1:]),
    ),
    Slip(
        "rows_run_together",
        "the squares of all the rows go into one total. That happens when a sum has no axis, "
        "or when a running total is not started afresh for each row.",
        "length",
        norm,
        lambda E: norm(np.append(E[:, :-1], 1)),
        lambda E: np.hypot(norm(E), 1),
    ),
    Slip("root_missing", "it gives the squared length.", "length", lambda E: norm(E, axis=1) ** 2),
    Slip(
        "entries_not_squared",
        "a row's entries are added up without being squared.",
        "length",
        lambda E: E.sum(axis=1),
        lambda E: abs(E).sum(axis=1),
        lambda E: abs(E.sum(axis=1)),
        lambda E: np.sqrt(E.sum(axis=1)),
        lambda E: np.sqrt(E.sum(axis=1).max()),
        lambda E: np.sqrt(abs(E).sum(axis=1)),
        lambda E: np.sqrt(2 * E.sum(axis=1)),
        lambda E: np.sqrt(2 * E.sum(axis=1) - 1),
        lambda E: np.sqrt(np.max(2 * E.sum(axis=1) - 1)),
    ),
    Slip(
        "squared_after_adding",
        "a row's entries are added and then squared. Each must be squared first.",
        "length",
        lambda E: np.hypot(E[:, :-1].sum(axis=1), 1),
    ),
    Slip(
        "one_added_for_each_feature",
        "a 1 is added for each feature. A row gets only one.",
        "length",
        lambda E: np.sqrt((E[:, :-1] ** 2 + 1).sum(axis=1)),
    ),
    Slip(
        "halved_not_rooted",
        "the squared length is halved. A power of one half needs brackets round the fraction.",
        "length",
        lambda E: norm(E, axis=1) ** 2 / 2,
    ),
    Slip(
        "len_for_length",
        "it counts entries. A vector's length is not its `len`.",
        "length",
        lambda E: E.shape[1],
        len,
    ),
    Slip(
        "largest_entry",
        "it looks at single entries, not at whole rows.",
        "length",
        abs,
        np.array,
        lambda E: np.hypot(E[:, :-1], 1),
        lambda E: np.hypot(E[:, :-1].max(), 1),
    ),
    Slip(
        "one_added_after_root",
        "it adds 1 to the length. The 1 belongs to the row, before that is measured.",
        "length",
        lambda E: norm(E[:, :-1], axis=1) + 1,
    ),
    Slip(
        "measured_from_mean",
        "it measures from the middle of the data, not from the origin.",
        "length",
        lambda E: norm(E - E.mean(axis=0), axis=1),
        lambda E: norm(book.extend((E - E.mean(axis=0))[:, :-1]), axis=1),
    ),
    *picking(
        "the longest", np.max, Slip("shortest_row", "it picks the shortest row.", "pick", np.min)
    ),
]

radius = Task(
    "radius",
    "radius",
    MEASURES,
    radius_cases,
    [
        INPUT_CHANGED,
        integers_in("X"),
        Mistake("ignores_inputs", "it gives 0 for any table.", lambda t: 0),
    ],
    probe=twice,
    diagnose=by_slips(
        radius_form,
        RADIUS_SLIPS,
        [
            ROUNDED,
            Mistake(
                "feature_count_fixed",
                "it works only for rows of two features.",
                when=lambda t: t.X.shape[1] != 2 and t.fault and t.fault.error != "AxisError",
            ),
            Mistake(
                "row_returned",
                "it returns a row, not that row's length.",
                when=lambda t: any(same(t.actual, row) for row in [*t.X, *book.extend(t.X)]),
            ),
            Mistake(
                "wrong_row_picked",
                "it measures a row rightly, but not always the longest one.",
                when=lambda t: np.isclose(radius_form(t, pick=np.array), t.actual).any(),
            ),
            clue(
                "rows_mixed",
                "it is right for a single row, but not when it has several to choose from.",
                lambda t: len(t.X) == 1,
            ),
            clue(
                "features_mixed",
                "it is right for one feature, but not always for several.",
                lambda t: t.X.shape[1] == 1,
            ),
        ],
    ),
    tolerance=TOLERANCE,
)
