"""`descend`: one step of gradient descent with autograd, taken several times in a row."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Finding, Section, Task, Trial, same, show
from perceptron_course.checks.aspects import raising
from perceptron_course.checks.slips import TOLERANCE, Slip, by_slips

from .squashing import DESCENT

STEPS = 3


def cases(rng: np.random.RandomState) -> list[Case]:
    shapes = [(2, 3), (2,), (2, 1), ()]
    return [
        {"start": [5.0], "eta": 0.125},
        {"start": [5.0, -3.0], "eta": 0.25},
        {"start": [np.array([[-3000.0, 0.7]])], "eta": 0.3},
        {"start": [rng.normal(0, 2, shape) for shape in shapes], "eta": rng.uniform(0.05, 0.2)},
        # Each slope depends on the other parameter, so both must be known before either moves.
        {"start": [5.0, -3.0], "eta": 0.25, "coupled": True},
    ]


def probe(descend: Any, start: list[Any], eta: float, coupled: bool = False) -> Any:
    import torch

    parameters = [torch.tensor(each, dtype=torch.float64, requires_grad=True) for each in start]
    path = []
    with torch.enable_grad():  # an answer that leaves autograd off mustn't spoil the next check
        for _ in range(STEPS):
            if not (torch.is_grad_enabled() and all(each.requires_grad for each in parameters)):
                return "untracked"
            loss = sum((each - 1).square().sum() for each in parameters)
            descend(
                list(parameters), loss + parameters[0] * parameters[1] if coupled else loss, eta
            )
            path.append([each.tolist() for each in parameters])
    return path


def form(
    t: Trial,
    rate: Any = lambda eta: eta,
    move: Any = lambda old, rate, slope: old - rate * slope,
    moves: Any = lambda i, last: True,
    cleared: Any = lambda i, last: True,
) -> Any:
    values, slopes, path = list(map(np.array, t.start)), [0] * len(t.start), []
    last = len(values) - 1
    for _ in range(STEPS):
        for i, old in enumerate(values):
            slopes[i] = (0 if cleared(i, last) else slopes[i]) + 2 * (old - 1)
            if moves(i, last):
                values[i] = move(old, rate(t.eta), slopes[i])
        path.append(list(values))
    return path


_slips = by_slips(
    form,
    [
        Slip(
            "not_moved",
            "the parameters don't move. That can happen when `=` makes a new tensor and leaves the "
            "model's own alone, or when the slopes are wiped before they are used.",
            "moves",
            lambda i, last: False,
        ),
        Slip(
            "slopes_not_cleared",
            "the slopes pile up from step to step, since `backward` adds to what is there.",
            "cleared",
            lambda i, last: False,
        ),
        Slip(
            "some_slopes_not_cleared",
            "only one parameter's slopes are cleared, so the others' pile up.",
            "cleared",
            lambda i, last: i == last,
            lambda i, last: i == 0,
        ),
        Slip(
            "some_not_moved",
            "not every parameter moves.",
            "moves",
            lambda i, last: i == 0,
            lambda i, last: i == last,
            lambda i, last: i < 2,
            lambda i, last: i > 0,
        ),
        Slip(
            "uphill",
            "the parameters move with the slope, which is uphill.",
            "move",
            lambda old, rate, slope: old + rate * slope,
            section=DESCENT,
        ),
        Slip(
            "overwrites_instead_of_adding",
            "the step replaces the old value.",
            "move",
            lambda old, rate, slope: -rate * slope,
            lambda old, rate, slope: rate * slope,
        ),
        Slip(
            "value_for_slope",
            "the step follows the parameter's value, not its slope.",
            "move",
            lambda old, rate, slope: old - rate * old,
            lambda old, rate, slope: old - rate * slope * old,
        ),
        Slip(
            "old_value_in_step",
            "the step includes the old value, which `-=` keeps anyway.",
            "move",
            lambda old, rate, slope: 2 * old - rate * slope,
        ),
        Slip(
            "brackets_misplaced",
            "the learning rate scales the parameter as well as the slope.",
            "move",
            lambda old, rate, slope: rate * (old - slope),
        ),
        Slip(
            "slope_size_lost",
            "the step takes no notice of the slope's size.",
            "move",
            lambda old, rate, slope: old - rate,
            lambda old, rate, slope: old - rate * np.sign(slope),
        ),
        Slip(
            "slopes_pooled",
            "a tensor's entries all move alike. Each has its own slope.",
            "move",
            lambda old, rate, slope: old - rate * np.mean(slope),
            lambda old, rate, slope: old - rate * np.sum(slope),
        ),
        Slip(
            "parameter_zeroed",
            "the parameter itself is set to 0. It is its slopes that need clearing.",
            "move",
            lambda old, rate, slope: 0 * old,
        ),
        Slip(
            "eta_added",
            "the learning rate is added to the slope, where it should scale it.",
            "move",
            lambda old, rate, slope: old - rate - slope,
            lambda old, rate, slope: old - rate + slope,
            section=DESCENT,
        ),
        Slip(
            "eta_missing",
            "the learning rate is missing from the step.",
            "rate",
            lambda eta: 1,
            section=DESCENT,
        ),
        Slip(
            "eta_divides",
            "the step is divided by the learning rate.",
            "rate",
            lambda eta: 1 / eta,
            section=DESCENT,
        ),
        Slip(
            "eta_applied_twice",
            "the learning rate is applied twice.",
            "rate",
            lambda eta: eta**2,
            section=DESCENT,
        ),
        Slip(
            "eta_hard_coded",
            "it has a learning rate of its own, whatever `eta` is.",
            "rate",
            *(lambda eta, own=own: own for own in (0.5, 0.1, 0.05, 0.01, 0.001)),
            section=DESCENT,
        ),
        Slip("step_doubled", "each step is twice its proper size.", "rate", lambda eta: 2 * eta),
    ],
)


def diagnose(trials: list[Trial]) -> Finding | None:
    if any(t.actual == "untracked" for t in trials):
        says = "it leaves autograd or `requires_grad` off, so the next loss would have no slopes."
        return Finding("tracking_switched_off", says)
    trials = [t for t in trials if "coupled" not in t.case]
    if all(t.ok for t in trials):
        says = "a parameter moves before the others' slopes are worked out, which changes them."
        return Finding("moved_too_soon", says)
    if found := _slips(trials) or _slips([t for t in trials if not t.fault]):
        return found
    one = trials[0]
    if any(t.fault for t in trials):
        return None
    if all(t.ok for t in trials if len(t.start) == 1):
        says = "it is right with one parameter, but not with several. Look at what is in the loop."
        return Finding("one_parameter_only", says)
    if all(same(t.actual[0], t.expected[0], TOLERANCE) for t in trials):
        return Finding(
            "later_steps_wrong", "the first step is right, but it leaves something behind."
        )
    if same(one.actual[0][0], one.start[0] - one.eta * (one.start[0] - 1) ** 2):
        return Finding(
            "loss_for_slope", "the step follows the loss itself, not its slope.", DESCENT
        )
    return None


def describe(trial: Trial) -> str:
    loss = "the sum of (p - 1)**2 over the parameters, so each slope is 2 * (p - 1)"
    if "coupled" in trial.case:
        loss = (
            "(p - 1)**2 + (q - 1)**2 + p*q, so the slope of p is 2 * (p - 1) + q, and q's is alike"
        )
    given = f"The loss is {loss}.\nWith eta = {show(trial.eta)}, from {show(trial.start)},"
    if trial.actual == "untracked":
        return f"{given} a second step was not possible."
    step = next(i for i in range(STEPS) if not same(trial.actual[i], trial.expected[i], TOLERANCE))
    wanted, got = show(trial.expected[step]), show(trial.actual[step])
    return f"{given} step {step + 1} should end on {wanted}. Yours ends on {got}."


descend = Task(
    "descend",
    "descend",
    Section("15-a-network", "Autograd"),
    cases,
    [
        raising(
            "no_grad_missing",
            "a parameter is changed in place while autograd is recording.",
            "leaf Variable that requires grad",
        ),
        raising(
            "no_slope_yet",
            "None is used as if it were a slope. `backward()` returns None, and puts the slopes in"
            " each parameter's `.grad`. That is None too until then, and so is any other tensor's.",
            "NoneType",
        ),
        raising(
            "backward_twice",
            "the slopes are worked out more than once. One `backward()` gives them all.",
            "through the graph a second time|modified by an inplace operation",
        ),
        raising(
            "backward_on_parameter",
            "`backward()` is called on something other than the loss.",
            "only for scalar outputs|does not require grad",
        ),
        raising(
            "grad_not_a_tensor",
            "`.grad` is set to something that it can't hold. It takes only a tensor, or None.",
            "assigned grad expected",
        ),
        raising(
            "list_as_tensor",
            "`parameters` is a list. Each tensor in it has to be handled in turn.",
            "'list' object has no attribute",
        ),
    ],
    probe=probe,
    diagnose=diagnose,
    describe=describe,
    tolerance=TOLERANCE,
)
