"""`raw-line`: the weights and bias that give the same net input on rows as they were measured."""

import numpy as np

from perceptron_course.checks import Case, Finding, Task, Trial, same, show
from perceptron_course.checks.aspects import about, all_of, one_of, outright
from perceptron_course.checks.slips import TOLERANCE

from ..net_input.lines import about_form, line, two_features_only
from .scaling import STANDARDISE


def cases(rng: np.random.RandomState) -> list[Case]:
    w, mean, std = np.array([[6.0, -4.0], [5.0, 1.0], [2.0, 4.0]])
    found: list[Case] = [{"w": w, "b": 1.0, "mean": mean, "std": std}]
    for n in (2, 3, 5, 2):
        (w, mean), std = rng.uniform(-3, 3, (2, n)), rng.uniform(0.5, 3, n)
        found.append({"w": w, "b": float(rng.uniform(-3, 3)), "mean": mean, "std": std})
    one_narrow_feature = {"w": w[:1], "b": -2.0, "mean": np.array([0.5]), "std": np.array([2**-12])}
    return [*found, one_narrow_feature]


_weights = one_of(
    outright(
        "weights_unchanged",
        "the weights stay as they were, though their features change scale.",
        lambda t: t.w,
    ),
    outright(
        "deviation_multiplies",
        "the weights are rescaled as if they were features. A feature that grows needs a weight "
        "that shrinks.",
        lambda t: t.w * t.std,
        lambda t: t.w * t.std + t.mean,
        lambda t: (t.w + t.mean) * t.std,
    ),
    outright(
        "mean_in_weights",
        "the mean gets into the weights. A shift of the data slides the line, and doesn't turn it.",
        *(
            lambda t: (t.w - t.mean) / t.std,
            lambda t: (t.w + t.mean) / t.std,
            lambda t: t.w / t.mean,
        ),
        *(
            lambda t: t.expected + t.mean,
            lambda t: t.expected - t.mean,
            lambda t: t.expected * t.mean,
        ),
    ),
    outright(
        "division_upside_down", "the weights' division is upside down.", lambda t: 1 / t.expected
    ),
    outright(
        "deviation_twice",
        "the deviation is applied to the weights twice.",
        lambda t: t.expected / t.std,
    ),
    outright(
        "one_deviation_for_all",
        "all the weights are rescaled alike. Each has its own deviation.",
        *(
            lambda t, of=of: t.w / of(t.std)
            for of in (np.mean, np.sum, np.linalg.norm, lambda std: std[0])
        ),
    ),
    outright("weights_sign", "the weights have the wrong signs.", lambda t: -t.expected),
)


def _shift(trial: Trial) -> float:
    return trial.expected - trial.b


_bias = one_of(
    outright(
        "bias_unchanged", "the bias stays as it was, though the origin has moved.", lambda t: t.b
    ),
    outright(
        "shift_sign",
        "the bias moves by the right amount, but the wrong way.",
        lambda t: t.b - _shift(t),
    ),
    outright(
        "old_bias_left_out",
        "the old bias plays no part in the new one.",
        _shift,
        lambda t: -_shift(t),
    ),
    outright(
        "old_bias_sign",
        "the old bias counts with the wrong sign.",
        lambda t: _shift(t) - t.b,
        lambda t: -t.expected,
    ),
    outright(
        "deviation_missing_in_bias",
        "the bias's correction takes no notice of the deviations.",
        lambda t: t.b - t.w @ t.mean,
        lambda t: t.b + t.w @ t.mean,
    ),
    outright(
        "deviation_misused_in_bias",
        "the deviations enter the bias's correction in the wrong way.",
        lambda t: t.b - t.w * t.std @ t.mean,
        lambda t: t.b - t.w / t.std**2 @ t.mean,
        *(lambda t, of=of: t.b - t.w @ t.mean / of(t.std) for of in (np.sum, np.mean)),
    ),
    outright(
        "weights_missing_in_bias",
        "the bias's correction takes no notice of the weights.",
        *(
            lambda t, sign=sign, power=power: t.b + sign * np.sum(t.mean / t.std**power)
            for sign in (1, -1)
            for power in (0, 1)
        ),
    ),
    outright(
        "mean_missing_in_bias",
        "the bias's correction takes no notice of the means.",
        lambda t: t.b - np.sum(t.w / t.std),
        *(lambda t, of=of: t.b / of(t.std) for of in (np.sum, np.mean)),
    ),
    outright(
        "mean_for_sum",
        "the features' corrections to the bias are averaged, not added up.",
        lambda t: t.b + _shift(t) / len(t.w),
    ),
    outright(
        "bias_once_per_feature",
        "the old bias is counted once for each feature.",
        lambda t: t.b * len(t.w) + _shift(t),
    ),
    outright(
        "features_left_out",
        "not every feature counts towards the bias.",
        *(
            lambda t, some=some: t.b - np.sum((t.w * t.mean / t.std)[some])
            for some in (0, -1, np.s_[:2])
        ),
    ),
)


def diagnose(trials: list[Trial]) -> Finding | None:
    trials = [t for t in trials if len(t.w) > 1]
    if all(t.ok for t in trials if len(t.w) == 2):
        return two_features_only(trials, lambda t: len(t.w))
    form = about_form(trials, lambda t: len(t.w))
    if (form and form.name != "bias_is_a_vector") or any(t.actual is None for t in trials):
        return form
    weights = about(_weights, trials, lambda t: t.actual[0], lambda t: t.expected[0])
    if form:
        return all_of(weights, form)
    # A bias that suits the learner's own wrong weights is not a second mistake.
    if all(same(t.actual[1] + t.mean @ t.actual[0], t.b, TOLERANCE) for t in trials):
        return weights
    bias = about(_bias, trials, lambda t: t.actual[1], lambda t: t.expected[1])
    if not bias and all(same(t.actual[0], t.expected[0], TOLERANCE) for t in trials):
        return Finding("wrong_bias", "the weights are right, but the bias is not.")
    return all_of(weights, bias)


def describe(trial: Trial) -> str:
    given = f"With {show(trial.case)}, yours gave {show(trial.actual)}."
    try:
        w, b = line(trial, len(trial.w))
    except (ValueError, TypeError):
        return f"{given}\nIt should give {len(trial.w)} weights, and then one bias."
    rows = [np.zeros(len(w)), *np.eye(len(w))]
    scores = [(row, trial.mean + row * trial.std, row @ trial.w + trial.b) for row in rows]
    row, raw, z = next(each for each in scores if not same(each[1] @ w + b, each[2]))
    return (
        f"{given}\nThe raw row {show(raw)} standardises to {show(row)}, so its net input should "
        f"be {show(z)}. With yours it is {show(raw @ w + b)}."
    )


raw_line = Task(
    "raw-line",
    "raw_line",
    STANDARDISE,
    cases,
    diagnose=diagnose,
    describe=describe,
    tolerance=TOLERANCE,
)
