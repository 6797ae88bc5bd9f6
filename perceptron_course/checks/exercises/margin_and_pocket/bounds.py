"""`bound`: the mistake bound that a line gives."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from perceptron_course.checks import Mistake, Section, StandIn, Task, Trial
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips, clue
from perceptron_course.models import margin as book

from .margins import MARGIN_SLIPS, line_cases, margin_form
from .radii import RADIUS_SLIPS, radius_form


def bound_form(
    t: Trial,
    formula: Any = lambda R, gamma: (R / gamma) ** 2,
    no_bound: Any = lambda gamma: gamma <= 0,
    extend: Any = book.extend,
    length: Any = lambda w, b: norm([*w, b]),
) -> Any:
    gamma = margin_form(t, length=length)
    return np.inf if no_bound(gamma) else formula(radius_form(t, extend), gamma)


BOUND_SLIPS = [
    Slip("not_squared", "the ratio is not squared.", "formula", np.divide),
    Slip("only_margin_squared", "only the margin is squared.", "formula", lambda R, g: R / g**2),
    Slip("only_radius_squared", "only the radius is squared.", "formula", lambda R, g: R**2 / g),
    Slip(
        "doubled_not_squared",
        "the ratio is doubled, not squared.",
        "formula",
        lambda R, g: R / g * 2,
    ),
    Slip(
        "root_for_square", "it takes a root, not a square.", "formula", lambda R, g: np.sqrt(R / g)
    ),
    Slip(
        "upside_down",
        "the ratio is upside down. A narrower margin must give a larger bound.",
        "formula",
        lambda R, g: (g / R) ** 2,
        lambda R, g: g / R,
    ),
    Slip(
        "multiplied",
        "the radius is multiplied by the margin. A narrower margin must give a larger bound.",
        "formula",
        lambda R, g: (R * g) ** 2,
        np.multiply,
    ),
    Slip(
        "margin_cancels",
        "the margin cancels out. Python works through / and * from left to right.",
        "formula",
        lambda R, g: R * R / g * g,
    ),
    Slip(
        "rounded",
        "the result is rounded. Return it with all its digits.",
        "formula",
        lambda R, g: (R // g) ** 2,
        lambda R, g: np.floor((R / g) ** 2),
        lambda R, g: np.ceil((R / g) ** 2),
    ),
    Slip(
        "bound_for_wrong_line",
        "it gives a bound even when the line gets a row wrong. Such a line promises nothing.",
        "no_bound",
        lambda gamma: False,
        lambda gamma: gamma == 0,
    ),
    Slip(
        "test_reversed",
        "it is infinite when the line separates the rows, which is just when there is a bound.",
        "no_bound",
        lambda gamma: gamma > 0,
        lambda gamma: gamma >= 0,
    ),
    *(slip for slip in [*RADIUS_SLIPS, *MARGIN_SLIPS] if slip.part == "extend"),
    *(slip for slip in MARGIN_SLIPS if slip.name in ("not_divided", "bias_not_in_length")),
]

bound = Task(
    "bound",
    "bound",
    Section("09-why-it-converges", "The mistake bound"),
    line_cases,
    diagnose=by_slips(
        bound_form,
        BOUND_SLIPS,
        [
            Mistake(
                "margin_of_zero",
                "it goes wrong when a row lies on the line, so that the margin is exactly 0.",
                when=lambda t: margin_form(t) == 0,
            ),
            Mistake(
                "no_bound_not_infinite",
                "where the line gives no bound, the result should be infinity.",
                when=lambda t: t.expected == np.inf and not t.fault,
            ),
            ROUNDED,
            Mistake(
                "infinite_too_soon",
                "it is infinite for a line whose margin is above 0, which does give a bound.",
                when=lambda t: t.actual == np.inf,
            ),
            clue(
                "formula_wrong",
                "it knows when there is a bound, but gives the wrong number. Either the formula is "
                "not the theorem's, or the radius and margin that go into it are not these.",
                lambda t: t.expected == np.inf,
            ),
        ],
    ),
    stand_ins=[
        # As a NumPy float, like most learners' own, so that dividing by it never raises.
        StandIn("margin", "margin", lambda _: lambda *a, **k: np.float64(book.margin(*a, **k))),
        StandIn("radius", "radius", lambda _: book.radius),
    ],
    tolerance=TOLERANCE,
)
