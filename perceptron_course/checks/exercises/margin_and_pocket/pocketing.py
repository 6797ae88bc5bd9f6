"""`pocket`: the best line met in training."""

import operator
from functools import partial
from typing import Any

import numpy as np

from perceptron_course.checks import Finding, Mistake, Section, Task, Trial, same, show
from perceptron_course.checks.aspects import is_pair, not_two_results
from perceptron_course.checks.plain import shape
from perceptron_course.checks.slips import Slip, by_slips

from .training import Line, cases, labels, lines_held, n_right


def form(
    t: Trial,
    copied: Any = lambda place: True,
    beats: Any = operator.gt,
    first_record: Any = None,
    raised: Any = lambda record, score: score,
    lowered: Any = lambda record, score: record,
    score: Any = n_right,
    looked_at: Any = list,
    bias: Any = lambda kept, last: kept,
) -> Any:
    held = lines_held(t)
    pocket, last = held[0], held[-1][0]
    record = n_right(t, pocket[0]) if first_record is None else first_record(t)
    for made in looked_at(held)[1:]:
        if beats(value := score(t, made[0], made[2]), record):
            pocket, record = made, raised(record, value)
        else:
            record = lowered(record, value)
    (w, b), epoch, _ = pocket
    return [w if copied(epoch) else last[0], bias(b, last[1])]


def _ends_of_epochs(held: list[Any]) -> list[Any]:
    return list({made[1]: made for made in held}.values())


def _wrong_rows(t: Trial, line: Line, row: int) -> Any:
    return len(t.y) - n_right(t, line)


SLIPS = [
    Slip(
        "not_copied",
        "the pocket holds the array w itself, so every later update changes the pocket too.",
        "copied",
        lambda epoch: False,
        lambda epoch: epoch < 0,
    ),
    Slip(
        "start_not_copied",
        "the starting pocket holds the array w itself, so the updates change it too.",
        "copied",
        lambda epoch: epoch >= 0,
    ),
    Slip(
        "tie_replaces",
        "a line that only equals the record takes the pocket. The earlier line should stay.",
        "beats",
        operator.ge,
    ),
    Slip(
        "only_ties_replace",
        "a line takes the pocket only by equalling the record.",
        "beats",
        operator.eq,
    ),
    Slip(
        "keeps_worst",
        "it keeps the line that gets fewest rows right.",
        "beats",
        operator.lt,
        operator.le,
    ),
    Slip(
        "start_not_scored",
        "the record does not begin at the score that the starting line gets.",
        "first_record",
        lambda t: 0,
        lambda t: -1,
        lambda t: np.mean(t.y),
        lambda t: np.sum(t.y == 0),
    ),
    Slip(
        "record_not_raised",
        "the record is not raised to the new score when the pocket changes.",
        "raised",
        lambda record, score: record,
        lambda record, score: record + 1,
    ),
    Slip(
        "record_falls",
        "the record follows every score, even a lower one. A line need only beat the last.",
        "lowered",
        lambda record, score: score,
    ),
    Slip(
        "stops_at_first_record",
        "once one line has beaten the start, no later line gets into the pocket.",
        "raised",
        lambda record, score: np.inf,
    ),
    Slip(
        "counts_wrong_rows",
        "it counts the wrong rows, and keeps the line with most.",
        "score",
        _wrong_rows,
    ),
    Slip(
        "one_row_scored",
        "a line never scores more than 1, as when it is scored on the current row alone.",
        "score",
        lambda t, line, row: int(labels(t.X[row], line) == t.y[row]),
    ),
    Slip(
        "one_row_scored",
        "the score uses the current row or its label. It needs all the rows and all the labels.",
        "score",
        lambda t, line, row: np.sum(labels(t.X, line) == t.y[row]),
        lambda t, line, row: np.sum(labels(t.X[row], line) == t.y),
    ),
    Slip(
        "share_against_count",
        "a line's share of right rows is compared with a record that is a number of rows.",
        "score",
        lambda t, line, row: n_right(t, line) / len(t.y),
    ),
    Slip(
        "all_or_nothing",
        "a new line counts only if it gets every row right. More than the record is enough.",
        "score",
        lambda t, line, row: n_right(t, line) == len(t.y),
        lambda t, line, row: len(t.y) * (n_right(t, line) == len(t.y)),
    ),
    Slip(
        "counts_every_row",
        "the first new line takes the pocket and keeps it, as if it got every row right.",
        "score",
        lambda t, line, row: len(t.y),
    ),
    Slip(
        "counts_ones",
        "the score counts the predictions of 1. It never compares them with the labels.",
        "score",
        lambda t, line, row: labels(t.X, line).sum(),
    ),
    Slip(
        "scored_once_an_epoch",
        "it looks only at the line that ends each epoch, and misses those in between.",
        "looked_at",
        _ends_of_epochs,
    ),
    Slip(
        "scored_before_update",
        "lines are scored before the update, so the last line is never scored.",
        "looked_at",
        lambda held: held[:-1],
    ),
    Slip(
        "first_epoch_only",
        "only the first epoch's lines can take the pocket.",
        "looked_at",
        lambda held: [made for made in held if made[1] <= 0],
    ),
    Slip(
        "first_update_only",
        "it stops after the first update.",
        "looked_at",
        lambda held: held[:2],
    ),
    Slip(
        "bias_not_pocketed",
        "the weights are right, but the bias that went with them is not kept.",
        "bias",
        lambda kept, last: last,
        lambda kept, last: 0,
    ),
]


def _scored_by(is_right: Any, start_too: bool, t: Trial) -> Any:
    def score(t: Trial, line: Line, row: int = 0) -> Any:
        return np.sum(is_right(t.X @ line[0] + line[1], t.y))

    start = partial(score, line=lines_held(t)[0][0])
    return form(t, score=score, first_record=start if start_too else None)


ON_THE_LINE = [
    Mistake(
        "row_on_line_miscounted",
        "a row that lies exactly on the line is scored wrongly. `predict` gives it class 1.",
        partial(_scored_by, is_right, start_too),
    )
    for is_right in (
        lambda z, y: (z > 0) == y,
        lambda z, y: z * (2 * y - 1) > 0,
        lambda z, y: z * (2 * y - 1) >= 0,
    )
    for start_too in (True, False)
]


def _was_held(t: Trial) -> bool:
    return any(same(t.actual, line) for line, *_ in lines_held(t))


def diagnose(trials: list[Trial]) -> Finding | None:
    if found := by_slips(form, SLIPS)(trials):
        return found
    failed = [t for t in trials if not t.ok]
    if not any(t.fault or _was_held(t) or np.hstack(t.expected).any() for t in failed):
        says = "when no update beats the start, the pocket should hold the starting line."
        return Finding("start_not_pocketed", says)
    if any(t.fault or shape(t.actual[0]) != t.X.shape[1:] for t in failed):
        return None
    for t in failed:
        if not _was_held(t):
            says = (
                "it ends on a line that plain training never holds. Either the pocket stores "
                "something other than the current line, or training itself has been changed."
            )
            return Finding("line_never_held", says, trial=t)
    for t in failed:
        if n_right(t, t.actual) < n_right(t, t.expected):
            says = "it ends on a line that training held, but another got more rows right."
            return Finding("not_the_best_line", says, trial=t)
    return Finding(
        "later_best_line", "it ends on one of the best lines, but not on the first of them."
    )


def describe(t: Trial) -> str:
    def written(line: Any) -> str:
        return f"w = {show(line[0])}, b = {show(line[1])}"

    given = f"With {show(t.case)},"
    if len(held := lines_held(t)) <= 6:
        scored = [f"  {written(line)}: {n_right(t, line)} right" for line, *_ in held]
        given = "\n".join([f"{given} training holds these lines:", *scored])
    yours = written(t.actual) if is_pair(t.actual) else show(t.actual)
    return f"{given}\nThe pocket should end with {written(t.expected)}. Yours gives {yours}."


pocket = Task(
    "pocket",
    "fit_pocket",
    Section("11-no-perfect-line", "The pocket"),
    cases,
    [
        Mistake(
            "pocket_never_changes",
            "it ends on the starting line: no better line ever gets into the pocket.",
            lambda t: lines_held(t)[0][0],
        ),
        Mistake(
            "last_line_returned",
            "it ends on the last line, good or bad.",
            lambda t: lines_held(t)[-1][0],
        ),
        *ON_THE_LINE,
        not_two_results("the pocket's weights", "its bias"),
    ],
    diagnose=diagnose,
    describe=describe,
)
