"""`slopes`: the gradient of any function, by nudging one weight at a time."""

from functools import partial
from typing import Any

import numpy as np

from perceptron_course.checks import Case, Mistake, Task, Trial, same, show
from perceptron_course.checks.aspects import unchanged
from perceptron_course.checks.plain import shape
from perceptron_course.checks.slips import ROUNDED, TOLERANCE, Slip, by_slips

from .squashing import DESCENT


def loss(w: Any) -> Any:
    """The cubes show how far a weight was nudged, and the product whether the others moved.

    Each cube has a factor of its own, so that the order of the weights matters.
    """
    return np.arange(1, np.size(w) + 1) @ np.ravel(w) ** 3 + np.prod(w)


def cases(rng: np.random.RandomState) -> list[Case]:
    # The third has equal weights, a weight of 0, and slopes that rounding would spoil.
    by_hand = [([2.0, 3.0], 1.0), ([2.0, -1.0], 0.5), ([1 / 3, 1 / 3, 0.0], 0.25)]
    sizes = [(1, 0.5), (2, 0.2), (3, 0.4), (4, 0.3)]
    drawn = [(rng.uniform(0.5, 1.5, n) * rng.choice([-1, 1], n), h) for n, h in sizes]
    return [{"w": np.array(w), "h": h} for w, h in [*by_hand, *drawn]]


def form(
    t: Trial,
    moved: Any = lambda unit, i, t: unit[i],
    ends: Any = (1, -1, 2),
    leftover: Any = (0, 0),
    seen: Any = unchanged,
    combine: Any = np.subtract,
    distance: Any = lambda h: h,
    h: Any = None,
    give: Any = unchanged,
) -> Any:
    """`ends` are the two places, and how far apart they are taken to be, in nudges.

    `leftover` is how many nudges stay in each earlier weight, at each of the two places.
    """
    unit, h = np.eye(len(t.w)), h or t.h
    found = []
    for i in range(len(t.w)):
        earlier = unit[:i].sum(axis=0)
        places = [
            t.w + h * (end * moved(unit, i, t) + left * earlier)
            for end, left in zip(ends, leftover)
        ]
        found.append(
            combine(*(loss(seen(place, i, t)) for place in places)) / ends[2] / distance(h)
        )
    return give(np.array(found))


AT_ONCE = "all the weights are nudged together. Each must be nudged alone."
SLIPS = [
    Slip(
        "half_the_distance",
        "the difference is divided by one nudge, but the two places are two nudges apart.",
        "distance",
        lambda h: h / 2,
    ),
    Slip(
        "brackets_missing",
        "it divides by 2 and then multiplies by `h`.",
        "distance",
        lambda h: 1 / h,
    ),
    Slip(
        "not_divided",
        "the difference is not divided by the distance between the two places.",
        "distance",
        lambda h: 0.5,
        lambda h: 1,
    ),
    Slip(
        "one_sided",
        "one of the two places is not nudged, or a nudge down only undoes the nudge up.",
        "ends",
        (1, 0, 1),
        (0, -1, 1),
        (1, 0, 2),
        (0, -1, 2),
    ),
    Slip("sign_flipped", "the difference is taken the wrong way round.", "ends", (-1, 1, 2)),
    Slip(
        "all_zero",
        "every slope is 0. That happens when both losses are taken at one place, and `=` doesn't"
        " copy an array.",
        "ends",
        (0, 0, 2),
    ),
    Slip(
        "nudge_halved", "the nudges are half as big as `h`.", "ends", (0.5, -0.5, 1), (0.5, -0.5, 2)
    ),
    Slip("nudge_doubled", "the nudges are twice as big as `h`.", "ends", (2, -2, 2), (2, -2, 4)),
    Slip(
        "nudge_not_undone",
        "a weight stays nudged while the later ones are measured.",
        "leftover",
        (1, -1),
        (-1, -1),
        (1, 1),
        (1, 0),
        (0, -1),
    ),
    Slip("all_nudged_at_once", AT_ONCE, "moved", lambda unit, i, t: unit.sum(axis=0)),
    Slip(
        "nudge_multiplies",
        "a weight is scaled by the nudge. The nudge should be added to it.",
        "moved",
        lambda unit, i, t: unit[i] * t.w,
    ),
    Slip(
        "nudge_of_one",
        "the weights are nudged by 1, not by `h`.",
        "moved",
        lambda unit, i, t: unit[i] / t.h,
    ),
    Slip(
        "same_weight_each_time",
        "one weight's slope is given for them all, as when the same one is nudged each time.",
        "moved",
        lambda unit, i, t: unit[0],
        lambda unit, i, t: unit[-1],
    ),
    Slip(
        "one_weight_passed",
        "`f` is given one weight, where it needs them all.",
        "seen",
        lambda place, i, t: place[i],
    ),
    Slip(
        "weight_replaced",
        "the weight is set to the nudge, not moved by it.",
        "seen",
        lambda place, i, t: place - t.w * (np.arange(len(place)) == i),
    ),
    Slip(
        "others_zeroed",
        "the weights that aren't nudged are set to 0.",
        "seen",
        lambda place, i, t: np.where(np.arange(len(place)) == i, place, 0),
    ),
    Slip("losses_added", "the two losses are added, not subtracted.", "combine", np.add),
    Slip("sign_lost", "the slopes lose their signs.", "combine", lambda up, down: abs(up - down)),
    Slip("h_ignored", "it uses a nudge of its own, whatever `h` is.", "h", 1e-5, 1e-2, 0.1, 1.0),
    Slip(
        "one_slope_only",
        "it returns one number. Each weight has a slope of its own.",
        "give",
        lambda found: found[0],
        lambda found: found[-1],
        np.sum,
        np.mean,
    ),
    Slip(
        "returns_in_loop",
        "it stops after the first weight.",
        "give",
        lambda found: found[:1],
        lambda found: found * np.eye(len(found))[0],
    ),
    Slip(
        "some_weights_skipped",
        "not every weight gets its slope.",
        "give",
        lambda found: found[1:],
        lambda found: found[:-1],
        lambda found: found[-1:],
        lambda found: np.append(0, found[1:]),
        lambda found: np.append(found[:-1], 0),
        lambda found: found * np.eye(len(found))[-1],
    ),
]


def _half_divided(power: int, t: Trial) -> Any:
    return form(t, combine=lambda up, down: up - down / 2 * t.h**power, distance=lambda h: 0.5)


def _in_proportion(trial: Trial) -> bool:
    """All the slopes are out by one factor, which may depend on `h`."""
    factor = trial.actual[0] / trial.expected[0]
    return 0 < factor < np.inf and same(trial.actual, factor * trial.expected, TOLERANCE)


def describe(trial: Trial) -> str:
    cubes = " + ".join(f"{i + 1}*w[{i}]**3" for i in range(len(trial.w)))
    product = "*".join(f"w[{i}]" for i in range(len(trial.w)))
    return (
        f"With f(w) = {cubes} + {product}, {show(trial.case)},\n"
        f"the slopes should be {show(trial.expected)}. Yours are {show(trial.actual)}."
    )


slopes = Task(
    "slopes",
    "slopes",
    DESCENT,
    cases,
    [
        *(
            Mistake(
                "brackets_missing",
                "only one of the two losses gets divided.",
                partial(_half_divided, power),
            )
            for power in (1, -1)
        ),
        Mistake(
            "all_nudged_at_once", AT_ONCE, lambda t: (loss(t.w + t.h) - loss(t.w - t.h)) / (2 * t.h)
        ),
        Mistake(
            "all_one",
            "every slope is 1. The nudge must go into the weights, and they into `f`.",
            lambda t: np.ones_like(t.w),
        ),
    ],
    probe=lambda slopes, w, h: slopes(loss, w, h),
    diagnose=by_slips(
        form,
        SLIPS,
        [
            ROUNDED,
            Mistake(
                "weight_count_fixed",
                "it works only with two weights.",
                lambda t: t.expected if len(t.w) == 2 else np.reshape(t.actual, 2),
            ),
            Mistake(
                "wrong_scale",
                "the slopes are all out by the same factor. Look at what divides or scales them.",
                when=_in_proportion,
            ),
            Mistake(
                "several_numbers_a_weight",
                "each weight gets several numbers. A loss and a distance are one number each.",
                when=lambda t: np.ndim(t.actual) == 2 and np.size(t.actual) > len(t.w),
            ),
            Mistake(
                "later_slopes_wrong",
                "the first slope is right, but a later one is not. One cause is a change to `w`.",
                when=lambda t: (
                    shape(t.actual) == t.w.shape and same(t.actual[0], t.expected[0], TOLERANCE)
                ),
            ),
        ],
    ),
    describe=describe,
    tolerance=TOLERANCE,
    keeps_axes=True,
)
