"""`quadratic`: five features from two."""

from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Mistake, Section, Task, Trial, same
from perceptron_course.checks.mistakes import holds
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, together
from perceptron_course.models.features import polynomial_features

MAPS = Section("13-bending-the-line", "Feature maps")

WANTED = ["x₁", "x₂", "x₁²", "x₁x₂", "x₂²"]
# Columns that get made by mistake, from the two originals.
STRAYS: dict[str, Any] = {
    "1": lambda a, b: np.ones_like(a),
    "2x₁": lambda a, b: 2 * a,
    "2x₂": lambda a, b: 2 * b,
    "x₁ + x₂": np.add,
    "2x₁x₂": lambda a, b: 2 * a * b,
    "√2 x₁x₂": lambda a, b: 2**0.5 * a * b,
    "√2 x₁": lambda a, b: 2**0.5 * a,
    "√2 x₂": lambda a, b: 2**0.5 * b,
    "the dot product of two columns": lambda a, b: np.full_like(a, a @ b),
}


def quadratic_cases(rng: np.random.RandomState) -> list[Case]:
    by_hand = [[[3, 5], [-1, 4], [0.5, -2]], [[3, 5]], [[3, 5], [-1, 4]]]
    return [{"X": np.array(X, float)} for X in [*by_hand, rng.normal(0, 2, (7, 2))]]


def _identify(t: Trial) -> list[str | None]:
    """The name of each column that the learner made."""
    known = dict(zip(WANTED, t.expected.T)) | {name: f(*t.X.T) for name, f in STRAYS.items()}
    return [
        next((name for name, values in known.items() if same(column, values, TOLERANCE)), None)
        for column in np.asarray(t.actual).T
    ]


def _rows_for_columns(t: Trial) -> bool:
    if t.fault:
        unpacked = "values to unpack" in t.fault.message and len(t.X) != 2
        return unpacked or (len(t.X) == 1 and t.fault.error == "IndexError")
    mapped = polynomial_features(t.X[:2].T, 2)
    return same(t.actual, mapped) or same(t.actual, mapped.T)


def quadratic_diagnose(trials: list[Trial]) -> Finding | None:
    richest, findings = trials[-1], []
    if not richest.ok and all(t.ok or holds(_rows_for_columns, t) for t in trials):
        says = "it takes the first two rows of X for x₁ and x₂. A feature is a column."
        return Finding("rows_for_columns", says)
    if np.shape(richest.actual)[1:] == richest.X.shape[:1]:
        findings.append(Finding("transposed", "each feature is a row. It should be a column."))
        richest = replace(richest, actual=np.transpose(richest.actual))
    if richest.ok or np.ndim(richest.actual) != 2 or len(richest.actual) != len(richest.X):
        return None
    made = _identify(richest)
    missing = [name for name in WANTED if name not in made]
    if len(missing) == len(WANTED):  # the fault is not in any one column
        return None
    if "1" in made:
        findings.append(
            Finding("constant_column", "there is a column of 1s. The bias does that job.")
        )
        made.remove("1")
    if len(made) == len(WANTED) and not missing and made != WANTED:
        findings.append(
            Finding("wrong_order", f"the columns come in the order {', '.join(map(str, made))}.")
        )
    elif len(made) == len(WANTED) and missing:
        at = next(i for i, name in enumerate(made) if name != WANTED[i])
        seen = f"holds {made[at]}" if made[at] else "is not right"
        name = "doubled_not_squared" if made[at] in ("2x₁", "2x₂") else "wrong_column"
        findings.append(Finding(name, f"the column that should hold {WANTED[at]} {seen}."))
    elif missing:
        findings.append(Finding("columns_missing", f"there is no column for {', '.join(missing)}."))
    elif len(made) > len(WANTED):
        findings.append(Finding("extra_columns", "the five columns are there, but so are others."))
    return together(findings) if findings else None


quadratic = Task(
    "quadratic",
    "quadratic_features",
    MAPS,
    quadratic_cases,
    [
        Mistake(
            "joined_end_to_end",
            "the features are joined end to end, into one long row. They belong side by side.",
            lambda t: t.expected.T.ravel(),
        ),
        Mistake(
            "reshaped_not_transposed",
            "the features are reshaped into a table, which scrambles them.",
            lambda t: t.expected.T.reshape(-1, 5),
        ),
        *(
            Mistake("one_row_only", "only one row of X is mapped.", gives)
            for gives in (
                lambda t: t.expected[0],
                lambda t: t.expected[:1],
                lambda t: t.expected * np.eye(len(t.X), 1),
                lambda t: t.expected[-1],
                lambda t: t.expected[-1:],
            )
        ),
        Mistake(
            "fractions_lost",
            "the fractions are cut off, as they are in an array of integers.",
            lambda t: np.trunc(t.expected),
        ),
        ROUNDED,
    ],
    diagnose=quadratic_diagnose,
    tolerance=TOLERANCE,
)
