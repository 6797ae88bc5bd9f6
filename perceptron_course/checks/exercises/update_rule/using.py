"""`moons`: put the learner's class to use."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Mistake, StandIn, Task, Trial, same, show
from perceptron_course.checks.aspects import raising
from perceptron_course.models import Perceptron

from .sections import THE_CLASS

SETTINGS = ["eta", "n_iter", "random_state"]


def moons_cases(rng: np.random.RandomState) -> list[Case]:
    X, y = np.array([[1.0, 2.0], [2.0, -1.0], [3.0, -4.0]]), np.array([0, 1, 0])
    return [{"X": X, "y": y}, {"X": rng.normal(size=(6, 3)), "y": rng.permutation(6) % 2}]


def moons_probe(train: Any, X: np.ndarray, y: np.ndarray) -> Any:
    model = train(X, y)
    if isinstance(model, type):
        return "the class itself"
    if not hasattr(model, "fit"):
        return model
    state = {name: getattr(model, name, None) for name in [*SETTINGS, "w_", "b_", "errors_"]}
    return {**state, "shared": train(X[:2], y[:2]) is model}


def moons_describe(trial: Trial) -> str:
    given = f"With X = {show(trial.X)} and y = {show(trial.y)},"
    if not isinstance(trial.actual, dict):
        return f"{given}\nit should return a trained Perceptron. Yours gave {show(trial.actual)}."
    if trial.actual["shared"]:
        return f"{given}\nit returns the very object that the next call returns."
    name = next(
        key for key, value in trial.expected.items() if show(trial.actual[key]) != show(value)
    )
    wanted, got = show(trial.expected[name]), show(trial.actual[name])
    return f"{given}\nthe model's {name} should be {wanted}. Yours is {got}."


def _setting_differs(name: str) -> Mistake:
    return Mistake(
        f"wrong_{name}",
        f"the model's `{name}` is not the one that the task asks for.",
        when=lambda t: t.actual[name] != t.expected[name],
    )


def _trained_with_defaults(t: Trial) -> bool:
    models = (
        Perceptron(),
        Perceptron(eta=t.expected["eta"]),
        Perceptron(n_iter=t.expected["n_iter"]),
    )
    return any(
        same(t.actual, {"w_": model.fit(t.X, t.y).w_, "errors_": model.errors_}) for model in models
    )


moons = Task(
    "moons",
    "train",
    THE_CLASS,
    moons_cases,
    [
        Mistake(
            "model_not_returned",
            "it returns something other than the model.",
            when=lambda t: t.actual is not None and not isinstance(t.actual, dict),
        ),
        Mistake(
            "model_not_made",
            "`fit` is called on the class. Make a model from the class first.",
            when=lambda t: t.fault is not None and "fit() missing 1 required" in t.fault.message,
        ),
        Mistake("not_fitted", "the model is never trained.", when=lambda t: t.actual["w_"] is None),
        raising(
            "epochs_not_whole",
            "the number of epochs is not an integer. See which setting gets which value.",
            "'float' object cannot be interpreted as an integer",
        ),
        *map(_setting_differs, SETTINGS),
        Mistake(
            "model_shared",
            "every call trains the same model, which spoils the last result. Make a new one.",
            when=lambda t: t.actual["shared"],
        ),
        Mistake(
            "set_after_training",
            "a setting is changed only after training, when it has no effect.",
            when=_trained_with_defaults,
        ),
        Mistake(
            "trained_on_other_data",
            "the settings are right, but they don't train like this on the X and y passed in.",
            when=lambda t: t.actual["w_"] is not None,
        ),
    ],
    probe=moons_probe,
    describe=moons_describe,
    stand_ins=[StandIn(task, "Perceptron", lambda _: Perceptron) for task in ("predict", "update")],
)
