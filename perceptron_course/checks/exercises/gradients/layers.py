"""`forward`: a hidden layer of ReLUs, and the output neuron's net input."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Section, Task, Trial, show
from perceptron_course.checks.aspects import only_for, raising, unchanged
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips, clue
from perceptron_course.models.logistic import sigmoid

from .squashing import ACTIVATIONS

NAMES = ("X", "hidden_w", "hidden_b", "output_w", "output_b")


def cases(rng: np.random.RandomState) -> list[Case]:
    by_hand: list[Any] = [[[1, 2]], [[1, 2], [-3, 0]], [-1, 1], [-2, 3], 1]
    found = [by_hand, [[[-1, 0], [1, 2], [0, 0.53]], *by_hand[1:]]]
    # Where sizes are equal, a wrong axis gives wrong values in place of an error.
    for n, width, neurons in [(3, 3, 3), (5, 2, 4), (4, 3, 1), (4, 1, 4), (4, 2, 4), (1, 3, 6)]:
        shapes = [(n, width), (neurons, width), (neurons,), (neurons,), ()]
        found.append([rng.normal(0, 2, shape) for shape in shapes])
    X, W, b = (rng.normal(0, 2, shape) for shape in [(8, 4), (6, 4), (6,)])
    v, c = rng.uniform(1, 3, 6) * [1, -1, 1, -1, 1, -1], -rng.uniform(1.2, 1.8)
    # Each is simpler than the last case in just one way, so that it can place a fault.
    found += [[X, W, 0 * b, v, c], [X, W, b, v, 0], [X, W, b + 100, v, c], [X, W, b, v, c]]
    return [
        {name: np.array(value, dtype=float)[()] for name, value in zip(NAMES, case)}
        for case in found
    ]


def _relu(z: np.ndarray) -> np.ndarray:
    return z.clip(min=0)


def form(
    t: Trial,
    weigh: Any = np.inner,
    hidden: Any = lambda bend, z, t: bend(z + t.hidden_b),
    bend: Any = _relu,
    combine: Any = lambda outputs, t: np.inner(outputs, t.output_w),
    bias: Any = lambda z, t: z + t.output_b,
    after: Any = unchanged,
) -> Any:
    return after(bias(combine(hidden(bend, weigh(t.X, t.hidden_w), t), t), t))


SLIPS = [
    Slip(
        "not_transposed",
        "a column of `hidden_w` is taken for a neuron. Each neuron is a row.",
        "weigh",
        np.matmul,
    ),
    Slip(
        "square_misread",
        "it goes wrong only when `hidden_w` is square, and so fits either way round.",
        "weigh",
        lambda X, W: X @ (W if len(W) == len(W.T) else W.T),
    ),
    Slip(
        "reshaped_for_transposed",
        "`hidden_w` is reshaped, which mixes up the neurons' weights. Transposing doesn't.",
        "weigh",
        lambda X, W: X @ W.reshape(W.shape[::-1]),
    ),
    Slip(
        "hidden_not_summed",
        "the hidden neurons' weighted inputs are never added up, as happens with `*`.",
        "weigh",
        np.multiply,
        lambda X, W: X * W.T,
    ),
    Slip(
        "biases_mixed_up",
        "the hidden neurons are given the output bias.",
        "hidden",
        lambda bend, z, t: bend(z + t.output_b),
    ),
    Slip(
        "hidden_bias_left_out",
        "the hidden biases are left out.",
        "hidden",
        lambda bend, z, t: bend(z),
    ),
    Slip(
        "hidden_bias_subtracted",
        "the hidden biases count with the wrong sign.",
        "hidden",
        lambda bend, z, t: bend(z - t.hidden_b),
    ),
    Slip(
        "bias_after_activation",
        "the hidden biases are added after the ReLU, not before it.",
        "hidden",
        lambda bend, z, t: bend(z) + t.hidden_b,
    ),
    Slip(
        "bias_on_wrong_axis",
        "each hidden bias goes to a row of `X`, not to a neuron.",
        "hidden",
        lambda bend, z, t: bend(z + t.hidden_b[:, None]),
    ),
    Slip(
        "activation_missing",
        "the hidden neurons have no activation, so the network is one straight line.",
        "bend",
        unchanged,
    ),
    Slip(
        "step_for_relu",
        "the hidden neurons use the step. A ReLU keeps the size of a positive net input.",
        "bend",
        lambda z: 1.0 * (z >= 0),
        section=ACTIVATIONS,
    ),
    Slip(
        "other_activation",
        "the hidden neurons use tanh or the sigmoid, not the ReLU.",
        "bend",
        np.tanh,
        sigmoid,
        section=ACTIVATIONS,
    ),
    Slip(
        "negative_side_kept",
        "the activation keeps negative net inputs, and turns positive ones into 0.",
        "bend",
        lambda z: np.minimum(z, 0),
        section=ACTIVATIONS,
    ),
    Slip(
        "not_a_relu",
        "the activation is not max(0, z).",
        "bend",
        np.abs,
        lambda z: z.clip(0, 1),
        lambda z: z.clip(0, 6),
        lambda z: np.maximum(z, 1),
        section=ACTIVATIONS,
    ),
    Slip(
        "max_for_maximum",
        "it takes the largest of many net inputs. `np.max` does that; a ReLU compares each one "
        "with 0.",
        "bend",
        lambda z: z.max(axis=0),
        section=ACTIVATIONS,
    ),
    Slip(
        "input_rectified",
        "the ReLU is applied to the inputs.",
        "weigh",
        lambda X, W: np.inner(_relu(X), W),
    ),
    Slip(
        "not_summed",
        "the hidden neurons' weighted outputs are never added up.",
        "combine",
        lambda h, t: h * t.output_w,
    ),
    Slip(
        "axis_missing",
        "all the rows are added up into one number.",
        "combine",
        lambda h, t: np.sum(h * t.output_w),
    ),
    Slip(
        "wrong_axis",
        "the output neuron adds over the rows of `X`, not over the hidden neurons.",
        "combine",
        lambda h, t: t.output_w @ h,
        lambda h, t: np.sum(h * t.output_w, axis=0),
    ),
    Slip(
        "output_weights_left_out",
        "the output weights play no part.",
        "combine",
        lambda h, t: h.sum(axis=-1),
        unchanged,
    ),
    Slip(
        "mean_for_sum",
        "the hidden neurons' weighted outputs are averaged, not added up.",
        "combine",
        lambda h, t: np.mean(h * t.output_w, axis=-1),
    ),
    Slip(
        "one_neuron_counts",
        "only one hidden neuron counts, as when a loop overwrites its total or returns too soon.",
        "combine",
        *(lambda h, t, at=at: h[:, at] * t.output_w[at] for at in (0, -1)),
    ),
    Slip(
        "hidden_layer_skipped",
        "the output neuron is fed `X`, not the hidden neurons' outputs.",
        "combine",
        lambda h, t: t.X @ t.output_w,
    ),
    Slip("output_bias_left_out", "the output bias is left out.", "bias", unchanged),
    Slip(
        "output_bias_subtracted",
        "the output bias counts with the wrong sign.",
        "bias",
        lambda z, t: z - t.output_b,
    ),
    Slip(
        "output_bias_repeated",
        "the output bias is added once for each hidden neuron.",
        "bias",
        lambda z, t: z + len(t.output_w) * t.output_b,
    ),
    Slip(
        "biases_mixed_up",
        "the output neuron is given the hidden biases.",
        "bias",
        lambda z, t: z + t.hidden_b,
    ),
    Slip(
        "output_activated",
        "the result goes through an activation. The task asks for the net input.",
        "after",
        _relu,
        sigmoid,
        np.tanh,
        lambda z: z >= 0,
    ),
]


CLUES = [
    ROUNDED,
    clue(
        "wrong_hidden_bias",
        "it is right when the hidden biases are 0, so the fault is in how they are used.",
        lambda t: not t.hidden_b.any(),
    ),
    clue(
        "wrong_output_bias",
        "it is right when the output bias is 0, so the fault is in how it is used.",
        lambda t: t.output_b == 0,
    ),
    clue(
        "not_a_relu",
        "it is right when no hidden net input is negative, so the fault is in the ReLU.",
        lambda t: (np.inner(t.X, t.hidden_w) + t.hidden_b).min() > 0,
    ),
    only_for("one_row_only", "it works only when `X` has one row.", lambda t: len(t.X) == 1),
]


def describe(trial: Trial) -> str:
    hidden = trial.X @ trial.hidden_w.T + trial.hidden_b
    return (
        f"With {show(trial.case)}, the hidden net inputs are {show(hidden)}.\n"
        f"The result should be {show(trial.expected)}. Yours is {show(trial.actual)}."
    )


forward = Task(
    "forward",
    "forward",
    Section("15-a-network", "A hidden layer"),
    cases,
    [
        raising(
            "array_as_axis",
            "an array is given where an axis belongs. That happens when `np.max`, which finds the "
            "largest entry, is used for the ReLU, or `np.sum` to add two arrays.",
            "only integer scalar arrays can be converted to a scalar index",
        ),
        raising(
            "torch_on_arrays",
            "a PyTorch function is given a NumPy array. This task needs NumPy alone.",
            "must be Tensor, not",
        ),
    ],
    diagnose=by_slips(form, SLIPS, clues=CLUES),
    describe=describe,
    tolerance=TOLERANCE,
    keeps_axes=True,
)
