"""Both sets on the training set's scale: what `standardise` shares with its PyTorch twin."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Mistake, Section, Trial, same, show
from perceptron_course.checks.aspects import about, not_two_results, unchanged
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips

from ..net_input.lines import two_features_only

STANDARDISE = Section("06-training-and-testing", "Standardise")


def varied_cases(rng: np.random.RandomState) -> list[Case]:
    """Cases in which no feature is constant. The last has a very small deviation."""
    rows, far = np.array([[1.0, 10.0], [5.0, 30.0]]), np.array([[11.0, 25.0], [4.0, 5.0]])
    repeats = rows[[0, 0, 1, 0]] - [2, 0]  # with a mean of 0, too
    found = [{"X_train": train, "X_test": far} for train in (rows, repeats)]
    for n_train, n_test, width in [(4, 1, 2), (3, 3, 3), (7, 4, 2), (9, 5, 4), (5, 3, 1)]:
        # No two values are close, so that rounding can't be magnified by a tiny deviation.
        train, test = (
            (np.argsort(rng.rand(n, width), axis=0) + rng.uniform(0, 0.5, (n, width)))
            for n in (n_train, n_test)
        )
        scale, shift = np.resize([0.5, 3], width), rng.uniform(-3, 3, width)
        found.append({"X_train": train * scale + shift, "X_test": test * scale + shift + 0.75})
    small = {"X_train": np.array([[1, 0.0002], [5, 0.001]]), "X_test": np.array([[7, 0.0008]])}
    years = {
        "X_train": np.array([[2001.0], [2002], [2006]]),
        "X_test": np.array([[2004.0], [1999]]),
    }
    return [*found, years, small]


def pooled(t: Trial) -> np.ndarray:
    return np.vstack([t.X_train, t.X_test])


def form(
    t: Trial,
    # For each set in turn, the rows that its centre comes from and those that its spread does.
    sources: Any = lambda t: [(t.X_train, t.X_train)] * 2,
    centre: Any = np.mean,
    spread: Any = np.std,
    axes: Any = ({"axis": 0}, {"axis": 0}),
    rescale: Any = lambda X, centre, spread: (X - centre) / spread,
    give: Any = lambda t, train, test: [train, test],
) -> Any:
    sets = [
        rescale(X, centre(for_centre, **axes[0]), spread(for_spread, **axes[1]))
        for X, (for_centre, for_spread) in zip((t.X_train, t.X_test), sources(t))
    ]
    return give(t, *sets)


def _sample_deviation(X: np.ndarray, **axis: Any) -> Any:
    n = np.sum(np.ones_like(X), **axis)  # `ddof=1` would print a warning for one row
    return np.std(X, **axis) * np.sqrt(n / (n - 1))


DOWN, ALONG = {"axis": 0}, {"axis": 1}
GUARD_TOO_WIDE = "the guard against a deviation of 0 changes other deviations too."
SLIPS = [
    Slip(
        "test_set_statistics",
        "the test set is rescaled by its own mean or deviation, not by the training set's.",
        "sources",
        lambda t: [(t.X_train, t.X_train), (t.X_test, t.X_test)],
        lambda t: [(t.X_train, t.X_train), (t.X_test, t.X_train)],
        lambda t: [(t.X_train, t.X_train), (t.X_train, t.X_test)],
    ),
    Slip(
        "statistics_from_test_set",
        "the mean or the deviation comes from the test set, which must have no say.",
        "sources",
        lambda t: [(t.X_test, t.X_test)] * 2,
        lambda t: [(t.X_train, t.X_test)] * 2,
        lambda t: [(t.X_test, t.X_train)] * 2,
    ),
    Slip(
        "statistics_from_all_rows",
        "the test rows help to set the mean and the deviation, which is leakage.",
        "sources",
        lambda t: [(pooled(t), pooled(t))] * 2,
    ),
    Slip(
        "axis_missing",
        "one mean or deviation serves the whole table. Each feature needs its own.",
        "axes",
        *[({}, {}), ({}, DOWN), (DOWN, {})],
    ),
    Slip(
        "wrong_axis",
        "the statistics are taken along each row, not down each column.",
        "axes",
        *[(ALONG, ALONG), (DOWN, ALONG), (ALONG, DOWN), [{**ALONG, "keepdims": True}] * 2],
    ),
    Slip("not_centred", "the mean is not subtracted.", "centre", lambda X, **axis: 0),
    Slip(
        "wrong_centre", "what is subtracted is not the mean.", "centre", np.median, np.min, np.sum
    ),
    Slip("not_divided", "it doesn't divide by the deviation.", "spread", lambda X, **axis: 1),
    Slip("variance_for_deviation", "it divides by the square of the deviation.", "spread", np.var),
    Slip(
        "sample_deviation",
        "the deviation is worked out with n − 1, as PyTorch does by default. Ours uses n.",
        "spread",
        _sample_deviation,
    ),
    Slip(
        "wrong_spread",
        "what it divides by is not the standard deviation.",
        "spread",
        *(np.ptp, np.max, np.mean),
        lambda X, **axis: np.sqrt(np.std(X, **axis)),
        lambda X, **axis: np.std(X, **axis) * np.sqrt(len(X)),
        lambda X, **axis: np.mean(np.abs(X - X.mean(**axis)), **axis),
    ),
    Slip(
        "every_deviation_changed",
        GUARD_TOO_WIDE,
        "spread",
        lambda X, **axis: np.maximum(np.std(X, **axis), 1),
        *(
            lambda X, by=by, **axis: np.std(X, **axis) + by
            for by in (1, 0.1, 0.01, 1e-3, 1e-4, 1e-5)
        ),
    ),
    Slip(
        "brackets_missing",
        "only the mean gets divided by the deviation.",
        "rescale",
        lambda X, m, s: X - m / s,
    ),
    Slip(
        "divided_first",
        "it divides first, and subtracts afterwards.",
        "rescale",
        lambda X, m, s: X / s - m,
    ),
    Slip(
        "mean_added", "the mean is added, not subtracted.", "rescale", lambda X, m, s: (X + m) / s
    ),
    Slip(
        "sign_flipped",
        "the subtraction is the wrong way round.",
        "rescale",
        lambda X, m, s: (m - X) / s,
    ),
    Slip(
        "deviation_multiplies",
        "it multiplies by the deviation.",
        "rescale",
        lambda X, m, s: (X - m) * s,
    ),
    Slip(
        "statistics_swapped",
        "the mean and the deviation have changed places.",
        "rescale",
        lambda X, m, s: (X - s) / m,
    ),
    Slip(
        "whole_division",
        "the division is rounded down, as `//` does.",
        "rescale",
        lambda X, m, s: (X - m) // s,
    ),
    Slip(
        "sign_lost",
        "values below the mean lose their minus sign.",
        "rescale",
        lambda X, m, s: abs(X - m) / s,
    ),
    Slip(
        "statistics_returned",
        "it returns the mean and the deviation, not the rescaled sets.",
        "give",
        lambda t, *_: [t.X_train.mean(0), t.X_train.std(0)],
    ),
    Slip("not_rescaled", "the sets come back as they went in.", "rescale", unchanged),
    Slip(
        "test_set_not_rescaled",
        "the test set comes back as it went in. That also happens if the statistics are taken "
        "after the training set has been rescaled.",
        "give",
        lambda t, train, test: [train, t.X_test],
    ),
    Slip(
        "training_set_not_rescaled",
        "the training set comes back as it went in.",
        "give",
        lambda t, train, test: [t.X_train, test],
    ),
    Slip(
        "same_set_twice",
        "it returns the same set twice.",
        "give",
        lambda t, a, b: [a, a],
        lambda t, a, b: [b, b],
    ),
    Slip(
        "results_swapped",
        "the test set comes back first.",
        "give",
        lambda t, train, test: [test, train],
    ),
]


def _train_has(trial: Trial, statistic: Any, value: float) -> bool:
    rows = np.asarray(trial.actual[0])
    return rows.shape == trial.X_train.shape and np.allclose(
        statistic(rows, axis=0), value, atol=TOLERANCE
    )


def _some_columns_untouched(trial: Trial) -> bool:
    right, untouched = (
        np.isclose(np.vstack(trial.actual), rows).all(axis=0)
        for rows in (np.vstack(trial.expected), pooled(trial))
    )
    return bool(right.any() and (right | untouched).all())


_by_slips = by_slips(
    form,
    SLIPS,
    [
        Mistake(
            "wrong_shape",
            "the numbers are right, but each set should keep the shape that it came in.",
            when=lambda t: same(
                [*map(np.ravel, t.actual)], [*map(np.ravel, t.expected)], TOLERANCE
            ),
        ),
        Mistake(
            "rounded",
            ROUNDED.says,
            when=lambda t: any(
                same(t.actual, [part.round(n) for part in t.expected]) for n in range(5)
            ),
        ),
        Mistake(
            "features_left_out",
            "some features are rescaled, but others come back as they went in.",
            when=_some_columns_untouched,
        ),
        Mistake(
            "divides_by_zero",
            "no value is finite, as when every feature is divided by 0.",
            when=lambda t: not np.isfinite(np.vstack(t.actual)).any(),
        ),
        *(
            Mistake(
                f"{wrong}_set_wrong",
                f"the {right} set is right, but the {wrong} set isn't rescaled in the same way.",
                when=lambda t, at=at: same(t.actual[at], t.expected[at], TOLERANCE),  # type: ignore[misc]
            )
            for at, (right, wrong) in enumerate([("training", "test"), ("test", "training")])
        ),
        Mistake(
            "wrong_spread",
            "the training set is centred, but its deviation doesn't come out as 1.",
            when=lambda t: _train_has(t, np.mean, 0) and not _train_has(t, np.std, 1),
        ),
        Mistake(
            "wrong_centre",
            "the training set's deviation is 1, but its mean doesn't come out as 0.",
            when=lambda t: _train_has(t, np.std, 1) and not _train_has(t, np.mean, 0),
        ),
    ],
)


def about_scale(trials: list[Trial]) -> Finding | None:
    # One test row or one feature gives a deviation of 0, and how that is met is beside the point.
    plain = [t for t in trials if 1 not in t.X_test.shape]
    found = about(_by_slips, trials if all(t.ok for t in plain) else plain)
    return found or two_features_only(trials, lambda t: t.X_train.shape[1])


def describe(trial: Trial) -> str:
    train, test = map(show, trial.expected)
    return (
        f"With {show(trial.case)},\nit should give {train} and {test}.\n"
        f"Yours gave {show(trial.actual)}."
    )


NOT_TWO = not_two_results("the training set", "the test set")
