"""`kernel-net-input`: the stored rows' vote."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Mistake, Task, Trial
from perceptron_course.checks.aspects import integers_in, raising
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips, clue
from perceptron_course.models.kernel import gaussian_kernel

from .kernel_maps import KERNELS

# By the names that a message shows.
GIVEN_KERNELS: dict[str, Any] = {
    "p·q": lambda A, B: A @ B.T,
    "(1 + p·q)²": lambda A, B: (1 + A @ B.T) ** 2,
    "Gaussian, of width 2": lambda A, B: gaussian_kernel(A, B, 2),
}
NOT_TABLES = "a kernel takes two tables"


def net_input_cases(rng: np.random.RandomState) -> list[Case]:
    def case(X: Any, rows: Any, alpha: Any, b: float, kernel: str) -> Case:
        X, rows, alpha = (np.array(each, float) for each in (X, rows, alpha))
        return {"X": X, "rows": rows, "alpha": alpha, "b": b, "kernel": kernel}

    linear, square, near = GIVEN_KERNELS
    X, rows, alpha = rng.normal(size=(6, 2)), rng.normal(size=(4, 2)), [1, -2.5, 0, 0.75]
    return [
        case([[1], [-1], [2]], [[1], [2]], [2, -1], 3.0, square),
        case([[1, 2]], [[1, 0], [2, 1], [0, 3]], [2, 0, -3], -1.0, linear),
        case(rng.normal(size=(3, 3)), rng.normal(size=(3, 3)), [2, -3, 1], -2.0, square),
        case([[1], [-3]], [[2]], [-3], 2.0, linear),
        case(X, rows[:3], [2, -3, -1], 0, near),
        case(X, rows[:3], [1, 1, 1], 3.0, near),
        # Each is simpler than the last case in just one way, so that it can place a fault.
        case(X, rows, alpha, 0.0, square),
        case(X, rows, [1, 1, 1, 1], -1.5, square),
        case(X, rows, alpha, -1.5, square),
    ]


def net_input_probe(net_input: Any, X: Any, rows: Any, alpha: Any, b: float, kernel: str) -> Any:
    def given(A: Any, B: Any) -> np.ndarray:
        if np.ndim(A) != 2 or np.ndim(B) != 2:
            raise ValueError(f"{NOT_TABLES}, but it got shapes {np.shape(A)} and {np.shape(B)}")
        return GIVEN_KERNELS[kernel](np.asarray(A), np.asarray(B))

    return net_input(X, rows, alpha, b, given)


def net_input_form(
    t: Trial,
    table: Any = lambda kernel, X, rows: kernel(X, rows),
    vote: Any = np.matmul,
    add: Any = lambda votes, t: votes + t.b,
    finish: Any = np.array,
) -> Any:
    return finish(add(vote(table(GIVEN_KERNELS[t.kernel], t.X, t.rows), t.alpha), t))


NET_INPUT_SLIPS = [
    Slip(
        "kernel_ignored",
        "it doesn't use the kernel that is passed in.",
        "table",
        *(lambda kernel, X, rows, own=own: own(X, rows) for own in GIVEN_KERNELS.values()),
        lambda kernel, X, rows: gaussian_kernel(X, rows),
    ),
    Slip(
        "wrong_axis",
        "each alpha goes with a row of X. It belongs with a stored row.",
        "table",
        lambda kernel, X, rows: kernel(rows, X),
    ),
    Slip(
        "square_misread",
        "it goes wrong only when the kernel's table is square, and so fits either way round.",
        "table",
        lambda kernel, X, rows: kernel(rows, X) if len(X) == len(rows) else kernel(X, rows),
    ),
    Slip(
        "one_table_twice",
        "it compares a table with itself, not X with the stored rows.",
        "table",
        lambda kernel, X, rows: kernel(rows, rows),
        lambda kernel, X, rows: kernel(X, X),
    ),
    Slip(
        "alpha_ignored", "the votes are not weighted by alpha.", "vote", lambda K, a: K.sum(axis=1)
    ),
    Slip(
        "alpha_ignored",
        "the kernel's values are neither weighted nor added up.",
        "vote",
        lambda K, a: K,
    ),
    Slip(
        "alpha_added",
        "alpha is added to the kernel's values. It should multiply them.",
        "vote",
        lambda K, a: (K + a).sum(axis=1),
    ),
    Slip(
        "added_before_weighting",
        "each vote must get its own alpha before they are added up.",
        "vote",
        lambda K, a: K.sum(axis=1) * a.sum(),
    ),
    Slip("alpha_sign_lost", "the sign of alpha is lost.", "vote", lambda K, a: K @ abs(a)),
    Slip("alpha_size_lost", "it uses only the sign of alpha.", "vote", lambda K, a: K @ np.sign(a)),
    Slip(
        "negative_alpha_skipped",
        "rows with a negative alpha are skipped. They vote for class 0.",
        "vote",
        lambda K, a: K @ np.maximum(a, 0),
    ),
    Slip("votes_not_added", "the votes are weighted, but never added up.", "vote", np.multiply),
    Slip(
        "axis_missing",
        "the votes for all the rows of X are added into one number.",
        "vote",
        lambda K, a: np.sum(K @ a),
    ),
    Slip(
        "wrong_axis",
        "it adds over the rows of X. It should add over the stored rows.",
        "vote",
        lambda K, a: (K * a).sum(axis=0),
    ),
    Slip("mean_for_sum", "it takes the mean of the votes.", "vote", lambda K, a: K @ a / len(a)),
    Slip(
        "one_vote_only",
        "only one stored row's vote counts. The others are not added in.",
        "vote",
        lambda K, a: K[:, -1] * a[-1],
        lambda K, a: K[:, 0] * a[0],
    ),
    Slip(
        "vote_skipped",
        "the first or the last stored row gets no vote.",
        "vote",
        lambda K, a: K[:, 1:] @ a[1:],
        lambda K, a: K[:, :-1] @ a[:-1],
    ),
    Slip("bias_missing", "the bias is missing.", "add", lambda votes, t: votes),
    Slip("bias_multiplied", "it multiplies by the bias.", "add", lambda votes, t: votes * t.b),
    Slip(
        "total_carried_over",
        "each row's total starts from the row before's, not from 0.",
        "add",
        lambda votes, t: votes.cumsum() + t.b,
        lambda votes, t: (votes + t.b).cumsum(),
    ),
    Slip("bias_subtracted", "the bias is subtracted.", "add", lambda votes, t: votes - t.b),
    Slip(
        "bias_in_every_vote",
        "the bias is added with every vote. It should be added once.",
        "add",
        lambda votes, t: votes + t.b * len(t.alpha),
        lambda votes, t: votes + t.b * t.alpha.sum(),
    ),
    Slip(
        "step_applied",
        "it returns labels. This function should stop at the net input.",
        "finish",
        lambda z: z >= 0,
        lambda z: z > 0,
        np.sign,
    ),
]

CLUES = [
    ROUNDED,
    clue(
        "bias_mishandled", "it is right when the bias is 0, but not in general.", lambda t: not t.b
    ),
    clue(
        "alpha_misused",
        "it is right when every alpha is 1. Each alpha should multiply its row's vote.",
        lambda t: np.all(t.alpha == 1),
    ),
]


kernel_net_input = Task(
    "kernel-net-input",
    "kernel_net_input",
    KERNELS,
    net_input_cases,
    [
        integers_in("b"),
        raising(
            "kernel_given_single_rows",
            "the kernel is given something that is not a table. Even one row must have two axes.",
            NOT_TABLES,
        ),
        Mistake(
            "axis_missing",
            "the votes for all the rows of X are added into one number.",
            lambda t: np.sum(t.alpha * GIVEN_KERNELS[t.kernel](t.rows, t.X)) + t.b,
        ),
        Mistake(
            "rows_summed_first",
            "the stored rows are weighted before the kernel sees them. Alpha weights its results.",
            lambda t: GIVEN_KERNELS[t.kernel](t.X, np.atleast_2d(t.alpha @ t.rows))[:, 0] + t.b,
        ),
    ],
    probe=net_input_probe,
    diagnose=by_slips(net_input_form, NET_INPUT_SLIPS, clues=CLUES),
    tolerance=TOLERANCE,
    keeps_axes=True,
)
