"""`scores`: a score for each class. Its cases and stand-ins serve the later tasks too."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Mistake, Section, StandIn, Task, Trial, same
from perceptron_course.checks.aspects import integers_in
from perceptron_course.checks.slips import ROUNDED, Slip, by_slips, clue
from perceptron_course.models.multiclass import MulticlassPerceptron

SCORES = Section("12-many-classes", "One score a class")


def model_with(W: np.ndarray, b: np.ndarray) -> MulticlassPerceptron:
    model = MulticlassPerceptron()
    model.w_, model.b_ = W, b
    return model


def book_scores(X: np.ndarray, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    return model_with(W, b).net_input(X)


def book_predict(X: np.ndarray, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    return model_with(W, b).predict(X)


SCORES_STAND_IN = StandIn("scores", "class_scores", lambda _: book_scores)
PREDICT_STAND_IN = StandIn("predict", "predict", lambda _: book_predict)


def cases(rng: np.random.RandomState) -> list[Case]:
    def case(X: Any, W: Any, b: Any) -> Case:
        return {"X": np.array(X, float), "W": np.array(W, float), "b": np.array(b, float)}

    W = [[1, 0], [0, 1], [-1, -1]]
    tables = [
        case([[2, 1], [0, 3], [-1, -2], [4, 0]], W, [0, 2, 1]),
        case([[2, 1], [-1, 3]], [[1, 2], [0, 3]], [1, -1]),  # square, so a wrong axis can't raise
        case([[1, 1], [-1, 1]], W, [-4, -3, -5]),  # every score is below 0
        case([[1, 1], [0, 0], [-1, 2]], W, [0, 0, 3]),  # ties for the top score
        case([[-1, 2]], W, [-6, -6, -3]),  # both at once
        case([[0.25, 0.75], [0.5, 0.5 + 2**-12]], W, [0, 0, 0]),  # close wins
        case([[20_000, 30_000]], W, [0, 0, 0]),  # scores far above 0
        case([[1, 2]], W, [-30_000, -20_000, -40_000]),  # and far below
        case([[2.5], [-3]], [[1], [-2.25], [3]], [1, 2.5, -1]),
        case([[1, 0], [3, 0]], np.divide(W, 4), [0, 0.5, 0]),
    ]
    tables.append({**tables[-1], "X": tables[-1]["X"].astype(int)})
    # Floats hold quarters exactly, so a tie is a tie however the sum is ordered.
    for n_rows, n_classes, n_features in [(4, 4, 4), (3, 5, 5), (5, 12, 3)]:
        shapes = [(n_rows, n_features), (n_classes, n_features), (n_classes,)]
        tables.append(case(*(rng.randint(-12, 13, shape) / 4 for shape in shapes)))
    tables[-2]["b"] *= 0
    tables[-1]["W"][-1] = 16 * tables[-1]["X"][0]  # the last of many classes wins
    # Each row comes alone too, so that only its shape can make it fare differently.
    rows = [{**table, "X": row} for table in tables for row in table["X"]]
    return [tables[0], rows[0], *tables[1:], *rows[1:]]


def scores_form(
    t: Trial,
    product: Any = lambda X, W: X @ W.T,
    add: Any = np.add,
    finish: Any = np.array,
) -> Any:
    return finish(add(product(t.X, t.W), t.b))


ONE_ROW_ONLY = Mistake(
    "one_row_only",
    "it is right for a single row, but not for a table of rows.",
    when=lambda t: t.X.ndim == 2,
)
SQUEEZED = Mistake(
    "one_row_table_flattened",
    "a table that has only one row loses an axis. It is still a table.",
    when=lambda t: t.X.shape[:-1] == (1,) and same(t.actual, t.expected[0]),
)
TABLE_ONLY = Mistake(
    "table_only",
    "it is right for a table, but not for a single row, which has only one axis.",
    when=lambda t: t.X.ndim == 1,
)
BIAS_SLIPS = [
    Slip("bias_missing", "the scores lack the biases.", "add", lambda z, b: z),
    Slip("bias_subtracted", "the biases are subtracted.", "add", np.subtract),
]
SCORES_SLIPS = [
    Slip(
        "weights_not_transposed",
        "it takes dot products with the columns of W. A class's weights are a row.",
        "product",
        np.matmul,
        lambda X, W: W.T @ X,
    ),
    Slip(
        "square_misread",
        "it goes wrong only when W is square, and so fits either way round.",
        "product",
        lambda X, W: X @ (W if len(W) == len(W.T) else W.T),
    ),
    Slip(
        "weights_reshaped",
        "W is reshaped, which scrambles it. That is not the same as swapping rows and columns.",
        "product",
        lambda X, W: X @ W.reshape(W.shape[::-1]),
    ),
    Slip(
        "classes_in_rows",
        "for a table, it makes a row for each class. There should be a row for each example.",
        "product",
        lambda X, W: W @ X.T,
    ),
    Slip(
        "products_not_added",
        "it multiplies entry by entry, and never adds the products up.",
        "product",
        np.multiply,
        lambda X, W: X * W.T,
        lambda X, W: W.T * X.T,
    ),
    Slip(
        "axis_missing",
        "the products of all the classes are added up together.",
        "product",
        lambda X, W: np.sum(X * W),
        lambda X, W: np.sum(X @ W.T),
    ),
    Slip("one_class_only", "it uses one class's weights alone.", "product", lambda X, W: X @ W[0]),
    *BIAS_SLIPS,
    Slip("bias_multiplied", "it multiplies by the biases.", "add", np.multiply),
    Slip(
        "one_bias_for_all",
        "every class gets the same bias. Each has its own.",
        "add",
        lambda z, b: z + b[0],
        lambda z, b: z + b.sum(),
        lambda z, b: z + b.mean(),
    ),
    Slip(
        "bias_as_column",
        "the biases are added as a column, so each goes to an example and not to a class.",
        "add",
        lambda z, b: z + b[:, np.newaxis],
    ),
    Slip(
        "winner_for_scores",
        "it picks the winner. This function should return every score.",
        "finish",
        lambda z: z.argmax(axis=-1),
        lambda z: z.max(axis=-1),
        np.argmax,
        np.max,
    ),
    Slip(
        "step_applied",
        "the scores go through a step. They should stay as they are.",
        "finish",
        lambda z: z >= 0,
        lambda z: z > 0,
    ),
    Slip(
        "scores_squashed",
        "the scores are turned into probabilities. They should stay as they are.",
        "finish",
        lambda z: np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True),
        lambda z: 1 / (1 + np.exp(-z)),
    ),
    Slip(
        "scores_added_up",
        "the classes' scores are added together.",
        "finish",
        np.sum,
        lambda z: z.sum(axis=-1),
    ),
]
CLUES = [
    clue(
        "bias_mishandled",
        "it is right when the biases are 0, but not otherwise.",
        lambda t: not t.b.any(),
    ),
]

scores = Task(
    "scores",
    "class_scores",
    SCORES,
    cases,
    [
        integers_in("X"),
        Mistake(
            "bias_for_each_feature",
            "a class's bias is added with every product. It should be added once.",
            lambda t: t.expected + t.b * (t.W.shape[1] - 1),
        ),
        Mistake(
            "bias_inside_product",
            "the biases are added to the weights, before the dot product. They come after it.",
            lambda t: t.X @ (t.W.T + t.b),
        ),
        Mistake(
            "classes_in_rows",
            "for a table, it makes a row for each class. There should be a row for each example.",
            lambda t: t.expected.T,
        ),
    ],
    diagnose=by_slips(
        scores_form, SCORES_SLIPS, [SQUEEZED, ROUNDED, ONE_ROW_ONLY, TABLE_ONLY, *CLUES]
    ),
    tolerance=1e-6,
)
