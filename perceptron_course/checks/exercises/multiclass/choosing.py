"""`predict`: the class with the highest score."""

from typing import Any

import numpy as np

from perceptron_course.checks import Mistake, Task, Trial, same, show
from perceptron_course.checks.aspects import integers_in
from perceptron_course.checks.mistakes import ANYWHERE
from perceptron_course.checks.slips import Slip, by_slips

from .scoring import (
    BIAS_SLIPS,
    SCORES,
    SCORES_STAND_IN,
    SQUEEZED,
    TABLE_ONLY,
    book_scores,
    cases,
)


def last_argmax(z: np.ndarray) -> Any:
    return z.shape[-1] - 1 - z[..., ::-1].argmax(axis=-1)


def predict_form(
    t: Trial, add: Any = np.add, pick: Any = lambda z: z.argmax(axis=-1), finish: Any = np.array
) -> Any:
    return finish(pick(add(t.X @ t.W.T, t.b)))


PREDICT_SLIPS = [
    Slip(
        "wrong_axis",
        "it finds the best example for each class. It should find the best class for each example.",
        "pick",
        lambda z: z.argmax(axis=0),
        lambda z: z.argmax(axis=2 - z.ndim),
    ),
    Slip(
        "axis_missing",
        "it searches the whole table of scores at once, so all the rows get one answer.",
        "pick",
        np.argmax,
    ),
    Slip(
        "score_for_class",
        "it returns the top score itself, not the class that has it.",
        "pick",
        lambda z: z.max(axis=-1),
        lambda z: z.max(axis=-1).astype(int),
        lambda z: z.max(axis=1),
        lambda z: z.max(axis=0),
        np.max,
    ),
    Slip(
        "lowest_score_wins",
        "the class with the lowest score wins.",
        "pick",
        lambda z: z.argmin(axis=-1),
        lambda z: z.argmin(axis=1),
        np.argmin,
    ),
    Slip(
        "lowest_score_wins+wrong_axis",
        "it looks for the lowest score, and down the columns. Each row's highest should win.",
        "pick",
        lambda z: z.argmin(axis=0),
    ),
    Slip("tie_to_highest", "a tie goes to the highest class, not the lowest.", "pick", last_argmax),
    Slip(
        "sign_of_score_ignored",
        "it picks the score that is furthest from 0, even if that is negative.",
        "pick",
        lambda z: abs(z).argmax(axis=-1),
    ),
    Slip(
        "fractions_lost",
        "the scores are rounded before they compete, so a close win becomes a tie.",
        "pick",
        lambda z: np.trunc(z).argmax(axis=-1),
        *(lambda z, digits=digits: z.round(digits).argmax(axis=-1) for digits in range(4)),
    ),
    Slip(
        "scores_squashed",
        "the scores go through an exponential, after which floats can't tell large ones apart.",
        "pick",
        lambda z: np.exp(z).argmax(axis=-1),
        lambda z: (1 / (1 + np.exp(-z))).argmax(axis=-1),
        lambda z: (np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)).argmax(axis=-1),
    ),
    Slip(
        "step_applied",
        "the scores go through a step. With many classes there is none: they compete.",
        "pick",
        lambda z: z >= 0,
        lambda z: z > 0,
        lambda z: (z >= 0).argmax(axis=-1),
        lambda z: (z > 0).argmax(axis=-1),
    ),
    Slip(
        "all_tied_classes_returned",
        "at a tie it returns every class that has the top score. The lowest alone should win.",
        "pick",
        lambda z: np.nonzero(z == z.max(axis=-1, keepdims=True))[-1],
    ),
    Slip("no_winner_picked", "it returns the scores, and picks no winner.", "pick", np.array),
    Slip(
        "marks_for_class",
        "it marks the winner with a 1 among 0s. It should give the winner's number.",
        "pick",
        lambda z: z == z.max(axis=-1, keepdims=True),
        lambda z: np.eye(z.shape[-1])[z.argmax(axis=-1)],
    ),
    Slip(
        "ranking_returned",
        "it returns all the classes in order of score, not the winner alone.",
        "pick",
        np.argsort,
        lambda z: np.argsort(-z),
    ),
    Slip("counted_from_one", "classes are numbered from 0, not from 1.", "finish", lambda c: c + 1),
    Slip("ignores_inputs", "it gives class 0 for any input.", "finish", lambda c: 0, np.zeros_like),
    Slip("one_too_low", "every class is one too low.", "finish", lambda c: c - 1),
    Slip(
        "wrong_shape",
        "the classes are right, but they stand in a column. A flat array is wanted.",
        "finish",
        lambda c: c[..., np.newaxis],
    ),
    *BIAS_SLIPS,
]


def _top(t: Trial) -> np.ndarray:
    return book_scores(t.X, t.W, t.b).max(axis=-1)


def _top_class_chosen(t: Trial) -> bool:
    chosen = np.asarray(t.actual)[..., np.newaxis]
    return same(np.take_along_axis(book_scores(t.X, t.W, t.b), chosen, axis=-1)[..., 0], _top(t))


def _same_classes(t: Trial) -> bool:
    return np.shape(t.actual) == np.shape(t.expected) and same(t.actual, t.expected)


def accepts(t: Trial) -> bool:
    """The later tasks index with a class, so the right number in another form won't do."""
    return _same_classes(t) and np.asarray(t.actual).dtype.kind in "iu"


def predict_describe(t: Trial) -> str:
    shapes = np.shape(t.expected), np.shape(t.actual)
    wanted, got = (f", of shape {shape}" * (shapes[0] != shapes[1]) for shape in shapes)
    got += ", in floating point" * _same_classes(t)
    return (
        f"With {show(t.case)},\nthe scores are {show(book_scores(t.X, t.W, t.b))},\n"
        f"so the result should be {show(t.expected)}{wanted}. Yours is {show(t.actual)}{got}."
    )


predict = Task(
    "predict",
    "predict",
    SCORES,
    cases,
    [
        Mistake(
            "classes_as_floats",
            "the classes are right, but they are floats. Only an integer can index a row of W.",
            when=_same_classes,
        ),
        Mistake(
            "one_class_in_an_array",
            "for a single row it gives the class inside an array or list. It should stand alone.",
            when=lambda t: t.X.ndim == 1 and np.ndim(t.actual) > 0 and same(t.actual, t.expected),
        ),
        SQUEEZED,
        integers_in("X"),
        Mistake(
            "scores_ignored",
            "it picks the largest feature of X. It should pick the largest score.",
            lambda t: t.X.argmax(axis=-1),
        ),
    ],
    accepts=accepts,
    diagnose=by_slips(
        predict_form,
        PREDICT_SLIPS,
        [
            Mistake(
                "negative_scores_never_win",
                "it can go wrong when no score is above 0. The highest still wins, however low.",
                when=lambda t: (
                    np.shape(t.actual) == np.shape(t.expected)
                    and not (t.fault or _same_classes(t))
                    and np.all((t.actual == t.expected) | (_top(t) <= 0))
                ),
            ),
            Mistake(
                "wrong_at_tie",
                "it goes wrong when classes tie. The lowest of them should win.",
                when=lambda t: not _same_classes(t) and _top_class_chosen(t),
            ),
            Mistake(
                "wrong_at_tie",
                "it is right unless classes tie for the top score. The lowest alone should win.",
                when=lambda t: np.sum(_top(t) == book_scores(t.X, t.W, t.b).T) > np.size(_top(t)),
            ),
            TABLE_ONLY,
            Mistake(
                "one_row_only",
                "it finds the top score of a single row, but is not right for a table of rows.",
                when=lambda t: t.X.ndim == 2 or _top_class_chosen(t),
            ),
            *ANYWHERE,
        ],
    ),
    describe=predict_describe,
    stand_ins=[SCORES_STAND_IN],
)
