"""The calculation in `gradient`, part by part, and the slips that each part invites."""

from typing import Any

import numpy as np

from perceptron_course.checks import Trial
from perceptron_course.checks.aspects import unchanged
from perceptron_course.checks.slips import Slip
from perceptron_course.models import logistic

from .squashing import DESCENT


def form(
    t: Trial,
    weigh: Any = np.matmul,
    bias: Any = lambda squash, z, b: squash(z + b),
    activation: Any = logistic.sigmoid,
    error: Any = np.subtract,
    for_weights: Any = lambda errors, t: np.average(t.X.T * errors, axis=1),
    for_bias: Any = lambda errors, t: np.mean(errors),
    factors: Any = lambda n, width: (1, 1),
    give: Any = lambda t, dw, db: [dw, db],
) -> Any:
    errors = error(bias(activation, weigh(t.X, t.w), t.b), t.y)
    of_w, of_b = factors(*t.X.shape)
    return give(t, of_w * for_weights(errors, t), of_b * for_bias(errors, t))


SLIPS = [
    Slip(
        "sign_flipped",
        "the slopes have the wrong sign. The gradient points uphill, and the update goes against"
        " it.",
        "error",
        lambda p, y: y - p,
        section=DESCENT,
    ),
    Slip(
        "sum_for_mean",
        "the rows' slopes are added up. The loss is a mean, so they need averaging.",
        "factors",
        lambda n, width: (n, n),
        lambda n, width: (n, 1),
        lambda n, width: (1, n),
    ),
    Slip(
        "wrong_count",
        "it divides by something other than the number of rows.",
        "factors",
        lambda n, width: (n / width, n / width),
        lambda n, width: (n / width, 1),
        lambda n, width: (1 / width, 1),
        lambda n, width: (1 / width, 1 / width),
        lambda n, width: [np.divide(n, n - 1)] * 2,
    ),
    Slip(
        "averaged_twice",
        "it divides by the number of rows twice.",
        "factors",
        lambda n, width: (1 / n, 1 / n),
        lambda n, width: (1, 1 / n),
        lambda n, width: (1 / n, 1),
    ),
    Slip(
        "started_from_weights",
        "the slopes are added to the weights themselves. A running total should start at 0.",
        "give",
        lambda t, dw, db: [dw + t.w / len(t.y), db + t.b / len(t.y)],
    ),
    Slip(
        "stray_factor",
        "the slopes are out by a factor of 2. The log loss has no square to bring one.",
        "factors",
        lambda n, width: (2, 2),
        lambda n, width: (0.5, 0.5),
    ),
    Slip(
        "one_sign_flipped",
        "the weights' slopes and the bias's don't follow the same sign.",
        "factors",
        lambda n, width: (-1, 1),
        lambda n, width: (1, -1),
    ),
    Slip(
        "one_net_input",
        "the whole table is added up into one net input. Each row needs its own.",
        "weigh",
        lambda X, w: np.sum(X * w),
    ),
    Slip(
        "bias_left_out",
        "the bias is left out of the net input.",
        "bias",
        lambda squash, z, b: squash(z),
    ),
    Slip(
        "bias_subtracted",
        "the bias counts with the wrong sign in the net input.",
        "bias",
        lambda squash, z, b: squash(z - b),
    ),
    Slip(
        "bias_outside_sigmoid",
        "the bias is added after the sigmoid.",
        "bias",
        lambda squash, z, b: squash(z) + b,
    ),
    Slip(
        "sigmoid_missing",
        "it uses the net input in place of p, which is Adaline's gradient.",
        "activation",
        unchanged,
    ),
    Slip(
        "step_for_sigmoid",
        "it uses the predicted label in place of p, as the perceptron does.",
        "activation",
        lambda z: 1.0 * (z >= 0),
        lambda z: 1.0 * (z > 0),
    ),
    Slip(
        "other_activation",
        "p is not the sigmoid of the net input.",
        "activation",
        np.tanh,
        lambda z: logistic.sigmoid(-z),
        lambda z: logistic.sigmoid(logistic.sigmoid(z)),
    ),
    Slip(
        "sigmoid_slope_included",
        "the sigmoid's own slope is multiplied in. With the log loss it has already cancelled.",
        "error",
        lambda p, y: (p - y) * p * (1 - p),
    ),
    Slip(
        "error_sign_lost",
        "the error loses its sign, as a loss does.",
        "error",
        lambda p, y: abs(p - y),
        lambda p, y: (p - y) ** 2,
        lambda p, y: -np.log(1 - abs(p - y)),
    ),
    Slip(
        "not_a_difference",
        "the error is not the difference between p and the label.",
        "error",
        unchanged,
        np.add,
        np.multiply,
        lambda p, y: -y,
        lambda p, y: y,
        lambda p, y: -(y + p),
        lambda p, y: p - 1,
        lambda p, y: p - (1 - y),
    ),
    Slip(
        "label_conventions_mixed",
        "the labels are taken as -1 and 1, but p runs from 0 to 1.",
        "error",
        lambda p, y: p - (2 * y - 1),
    ),
    Slip(
        "input_missing",
        "the weights' slopes take no notice of the inputs.",
        "for_weights",
        lambda e, t: e.mean(),
        lambda e, t: np.full(len(t.w), e.mean()),
    ),
    Slip(
        "weights_for_input",
        "the errors are multiplied by the weights, not by the inputs.",
        "for_weights",
        lambda e, t: e.mean() * t.w,
    ),
    Slip(
        "averaged_separately",
        "errors and inputs are averaged apart. Each row's error belongs with its own inputs.",
        "for_weights",
        lambda e, t: e.mean() * t.X.mean(axis=0),
    ),
    Slip(
        "axis_missing",
        "all the weights get one slope between them. Each has its own.",
        "for_weights",
        lambda e, t: np.mean(t.X.T * e),
        lambda e, t: np.sum(t.X.T * e) / len(e),
    ),
    Slip(
        "wrong_axis",
        "it averages over the features, which gives a slope for each row.",
        "for_weights",
        lambda e, t: np.mean(t.X.T * e, axis=0),
        lambda e, t: np.sum(t.X.T * e, axis=0) / len(e),
    ),
    Slip(
        "errors_meet_columns",
        "the errors are paired with the columns of `X`. There is one for each row.",
        "for_weights",
        lambda e, t: t.X @ e / len(e),
        lambda e, t: np.mean(e * t.X, axis=0),
        lambda e, t: np.mean(e * t.X),
        lambda e, t: e * t.X,
        lambda e, t: e * t.X / len(e),
        lambda e, t: np.sum(e * t.X) / len(e),
    ),
    Slip(
        "not_averaged",
        "the weights get slopes for each row, which are never averaged.",
        "for_weights",
        lambda e, t: e[:, None] * t.X,
        lambda e, t: t.X.T * e,
        lambda e, t: e[:, None] * t.X / len(e),
        lambda e, t: t.X.T * e / len(e),
    ),
    Slip(
        "bias_not_averaged",
        "the bias gets a slope for each row, not their mean.",
        "for_bias",
        unchanged,
        lambda e, t: e / len(e),
    ),
    Slip(
        "bias_slope_wrong",
        "the bias's slope is not that of a weight whose input is 1.",
        "for_bias",
        lambda e, t: 0,
        lambda e, t: 1,
        lambda e, t: t.b,
        lambda e, t: e.mean() * t.b,
    ),
    Slip(
        "one_row_only",
        "only one row counts, as when a loop overwrites its total or returns too soon.",
        "error",
        *(
            lambda p, y, at=at, whole=whole: np.eye(len(p))[at] * (p - y) * len(p) ** whole
            for at in (0, -1)
            for whole in (0, 1)
        ),
    ),
    Slip(
        "results_swapped", "the bias's slope comes back first.", "give", lambda t, dw, db: [db, dw]
    ),
    Slip(
        "step_taken",
        "it returns new weights. The task asks for the slopes alone.",
        "give",
        *(
            lambda t, dw, db, eta=eta: [t.w - eta * dw, t.b - eta * db]
            for eta in (1, 0.5, 0.1, 0.01, -1)
        ),
    ),
    Slip(
        "wrong_shape",
        "the weights' slopes are right, but they should be a flat array.",
        "give",
        lambda t, dw, db: [dw[:, None], db],
        lambda t, dw, db: [dw[None], db],
    ),
]
