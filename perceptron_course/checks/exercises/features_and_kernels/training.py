"""`kernel-fit`: mend a faulty kernel perceptron."""

from functools import partial
from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Mistake, Section, Task, Trial, same, show
from perceptron_course.checks.aspects import not_two_results
from perceptron_course.checks.plain import shape
from perceptron_course.checks.slips import Slip, by_slips, together

from .kernel_maps import KERNELS


def cases(rng: np.random.RandomState) -> list[Case]:
    def case(X: Any, y: Any, n_iter: int, degree: int = 1) -> Case:
        # Floats hold halves and eighths exactly, so a tie is a tie however the sum is ordered.
        X = np.array(X, float)
        return {"K": (X @ X.T) ** degree, "y": np.array(y), "n_iter": n_iter}

    return [
        case([[1], [2]], [0, 1], 2),
        case([[1, 0], [0, 1]], [0, 1], 1),
        case([[1], [2]], [1, 0], 3),
        case([[0.5], [2], [2.5]], [0, 1, 1], 2),
        case([[2], [-2]], [1, 0], 1),
        # Net inputs just above and just below 0, and mistakes up to the last epoch.
        case([[0.125], [0.25]], [0, 1], 2),
        case([[0.25], [0.125]], [0, 1], 12),
        case([[1], [2]], [0, 1], 6),  # the size of the bias matters, not only its sign
        case(rng.randint(-2, 3, (7, 2)), rng.permutation(7) % 2, 3, degree=2),
        case(rng.randint(-4, 5, (8, 2)) / 2, rng.permutation(8) % 2, 4),
    ]


def form(
    t: Trial,
    votes: Any = lambda t, i, alpha: t.K[i] @ alpha,
    bias: Any = lambda t, i: 1,
    error: Any = lambda target, z: target - int(z >= 0),
    new_alpha: Any = np.add,
    new_b: Any = np.add,
    epochs: Any = int,
    moved: Any = lambda i, target: i,
    start: tuple[float, float] = (0.0, 0.0),
    leaves_epoch: Any = lambda step: False,
    at_once: bool = False,
    outside: int = 0,
) -> Any:
    alpha, b = np.full(len(t.y), start[0]), start[1]
    for _ in range(epochs(t.n_iter)):
        before = alpha.copy(), b
        for i, target in enumerate(t.y):
            seen_alpha, seen_b = before if at_once else (alpha, b)
            step = error(target, votes(t, i, seen_alpha) + bias(t, i) * seen_b) + outside * b
            alpha[moved(i, target)], b = new_alpha(alpha[moved(i, target)], step), new_b(b, step)
            if leaves_epoch(step):
                break
    return [alpha, b]


def _update_slips(part: str, name: str, what: str) -> list[Slip]:
    return [
        Slip(
            f"{name}_overwritten",
            f"{what} keeps only the latest error. It should be the sum of them all.",
            part,
            lambda old, step: step or old,
            lambda old, step: step,
        ),
        Slip(f"{name}_not_updated", f"{what} never changes.", part, lambda old, step: old),
        Slip(f"{name}_sign_flipped", f"{what} moves the wrong way.", part, np.subtract),
        Slip(
            f"{name}_sign_lost",
            f"{what} goes up after every mistake. It should go down after one on class 0.",
            part,
            lambda old, step: old + abs(step),
        ),
    ]


TIES = Section("03-step-function", "Ties")
SLIPS = [
    *_update_slips("new_alpha", "alpha", "a row's alpha"),
    Slip(
        "bias_missing",
        "the bias is learnt, but it plays no part in the predictions.",
        "bias",
        lambda t, i: 0,
    ),
    Slip("bias_subtracted", "the net input has the bias subtracted.", "bias", lambda t, i: -1),
    Slip(
        "bias_out_of_scale",
        "the bias counts too much, as when it is added to every vote, or the votes are averaged.",
        "bias",
        lambda t, i: t.K[i].sum(),
        lambda t, i: len(t.y),
    ),
    *_update_slips("new_b", "bias", "the bias"),
    Slip(
        "strict_threshold",
        "a net input of exactly 0 predicts 0. In this course it predicts 1.",
        "error",
        lambda target, z: target - int(z > 0),
        section=TIES,
    ),
    Slip(
        "tie_always_updates",
        "it updates at every tie. That is a valid convention, but here a tie predicts 1.",
        "error",
        lambda target, z: (2 * target - 1) * ((2 * target - 1) * z <= 0),
        section=TIES,
    ),
    Slip("sign_flipped", "the updates go the wrong way.", "error", lambda y, z: int(z >= 0) - y),
    Slip(
        "labels_swapped",
        "the step's two labels are swapped.",
        "error",
        lambda y, z: y - int(z < 0),
        lambda y, z: y - int(z <= 0),
    ),
    Slip(
        "wrong_threshold",
        "the step's threshold is not 0.",
        "error",
        lambda y, z: y - int(z >= 0.5),
        lambda y, z: y - int(z > 0.5),
        lambda y, z: y - int(z >= 1),
    ),
    Slip(
        "prediction_fixed",
        "the error doesn't depend on the net input.",
        "error",
        lambda y, z: y,
        lambda y, z: y - 1,
    ),
    Slip("step_missing", "the error uses the net input, not the prediction.", "error", np.subtract),
    Slip(
        "signed_labels_mixed_in",
        "the error mixes labels of −1 and +1 with those of 0 and 1.",
        "error",
        lambda y, z: y - (1 if z >= 0 else -1),
        lambda y, z: y - np.sign(z),
        lambda y, z: 2 * y - 1 - int(z >= 0),
    ),
    Slip(
        "step_doubled",
        "each update is twice its size, as it is with labels of −1 and +1.",
        "error",
        lambda y, z: 2 * (y - int(z >= 0)),
    ),
    Slip(
        "negative_votes_lost",
        "no vote is for class 0, as when alpha, which has its sign, is multiplied by the labels.",
        "votes",
        lambda t, i, alpha: t.K[i] @ (alpha * t.y),
        lambda t, i, alpha: t.K[i] @ (alpha * (2 * t.y - 1)),
    ),
    Slip(
        "own_vote_only",
        "a row's net input uses its own alpha alone. Every row votes.",
        "votes",
        lambda t, i, alpha: t.K[i, i] * alpha[i],
        lambda t, i, alpha: t.K[i].sum() * alpha[i],
    ),
    Slip(
        "every_alpha_moves",
        "a mistake changes every alpha, not only that row's.",
        "moved",
        lambda i, target: ...,
    ),
    Slip(
        "label_as_index",
        "the label picks which alpha moves. The row's position should.",
        "moved",
        lambda i, target: target,
    ),
    Slip("start_not_zero", "training doesn't start from 0.", "start", (1.0, 0.0), (0.0, 1.0)),
    Slip("epoch_cut_short", "an epoch ends at its first mistake.", "leaves_epoch", bool),
    Slip(
        "epoch_left_early", "an epoch ends at its first right row.", "leaves_epoch", np.logical_not
    ),
    Slip(
        "batch_update", "a row doesn't see the updates made earlier in its epoch.", "at_once", True
    ),
    Slip(
        "one_epoch_only",
        "only one epoch counts. It stops after the first, or starts afresh in each.",
        "epochs",
        lambda n: 1,
    ),
    Slip(
        "epochs_miscounted",
        "it runs one epoch too many or too few.",
        "epochs",
        lambda n: n - 1,
        lambda n: n + 1,
    ),
]


def _as_features(t: Trial) -> list[Any]:
    """What the ordinary rule gives, if the rows of K are taken for features."""
    w, b = np.zeros(len(t.y)), 0.0
    for row, target in [*zip(t.K, t.y)] * t.n_iter:
        error = target - int(row @ w + b >= 0)
        w, b = w + error * row, b + error
    return [w, b]


# The two faults of the code that the learner is given.
PLANTED = [
    next(slip for slip in SLIPS if slip.name == name)
    for name in ("alpha_overwritten", "bias_missing")
]


def diagnose(trials: list[Trial]) -> Finding | None:
    if found := by_slips(form, SLIPS)(trials):
        return found
    unmended = {slip.part: slip.ways[0] for slip in PLANTED}
    for slip in SLIPS:
        if slip.part not in unmended and by_slips(partial(form, **unmended), [slip])(trials):
            return together([*PLANTED, slip])
    for t in trials:
        if (
            t.actual
            and shape(t.actual[0]) == t.y.shape
            and not same(np.sum(t.actual[0]), t.actual[1])
        ):
            says = "the alphas don't add up to b, although each error should be added to both."
            return Finding("alpha_and_bias_disagree", says, trial=t)
    if any(t.actual and np.any(np.mod(t.actual[0], 1)) for t in trials):
        return Finding("fractional_alpha", "alpha has fractions. Each update adds 1 or −1.")
    return None


def describe(t: Trial) -> str:
    wanted, got = (
        f"alpha = {show(pair[0])}, b = {show(pair[1])}"
        if isinstance(pair, list) and len(pair) == 2
        else show(pair)
        for pair in (t.expected, t.actual)
    )
    return f"With {show(t.case)},\ntraining should end on {wanted}. Yours gives {got}."


kernel_fit = Task(
    "kernel-fit",
    "fit_kernel",
    KERNELS,
    cases,
    [
        not_two_results("alpha", "b"),
        Mistake(
            "alpha_moved_like_weights",
            "alpha moves by a whole row of K, as weights would. A mistake changes one alpha.",
            _as_features,
        ),
        *(
            Mistake(
                "bias_outside_step",
                "the bias comes in after the comparison with 0. It is part of the net input.",
                partial(form, bias=lambda t, i: 0, outside=sign),
            )
            for sign in (1, -1)
        ),
        Mistake("never_updates", "alpha and b never move from 0.", lambda t: [0 * t.y, 0]),
        Mistake(
            "alpha_unsigned",
            "alpha comes back without its signs. Here a row of class 0 counts downwards.",
            lambda t: [abs(t.expected[0]), t.expected[1]],
        ),
        Mistake(
            "bias_negated",
            "b comes back with the wrong sign, as a threshold would.",
            lambda t: [t.expected[0], -t.expected[1]],
        ),
    ],
    diagnose=diagnose,
    describe=describe,
)
