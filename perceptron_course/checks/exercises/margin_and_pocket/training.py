"""The cases of `pocket`, and the lines that plain training holds on them."""

from typing import Any

import numpy as np

from perceptron_course.checks import Case, Trial

Line = tuple[np.ndarray, float]

BY_HAND = [
    ([-3, 2, 3, -2, 1], [0, 0, 0, 0, 1], 1),  # the best line is found, and lost again
    ([-1, 1, 2, -2], [0, 1, 0, 0], 1),  # two lines share the best score
    ([1, 2, 3], [1, 0, 1], 1),  # no line beats the starting one
    ([2, -1], [0, 1], 1),  # the only update makes the best line
    ([1, 2], [0, 1], 3),  # the best line comes in the last epoch
    ([1, -2], [0, 0], 1),  # the starting line gets no row right
    ([1, -2, 3], [0, 0, 0], 1),  # the same, but no line gets them all right
    ([[1, 0], [2, 0], [3, 0]], [1, 0, 1], 1),  # the starting line is kept, with two features
    ([1, -1, 2], [1, 0, 0], 1),  # the best line passes through a row of class 1
    ([1, -1, 2], [0, 0, 0], 1),  # an earlier line falls short by passing through one of class 0
    ([1, 3, -2, -1], [1, 0, 0, 0], 1),  # the best line still gets wrong the row that made it
]


def cases(rng: np.random.RandomState) -> list[Case]:
    found = [
        {"X": np.array(xs, dtype=float).reshape(len(y), -1), "y": np.array(y), "n_iter": n_iter}
        for xs, y, n_iter in BY_HAND
    ]
    # Floats hold quarters exactly, so a tie is a tie however the sum is ordered.
    for size in [(10, 2), (9, 3), (16, 2), (14, 4)]:
        X, y = rng.randint(-12, 13, size) / 4, rng.permutation(size[0]) % 2
        found.append({"X": X, "y": y, "n_iter": 2})
    return found


def labels(X: np.ndarray, line: Line) -> Any:
    return (X @ line[0] + line[1] >= 0) * 1


def n_right(t: Trial, line: Line, row: int | None = None) -> Any:
    return np.sum(labels(t.X, line) == t.y)


def lines_held(t: Trial) -> list[tuple[Line, int, int]]:
    """Each line of plain training, with the epoch and the row that made it."""
    line: Line = (np.zeros(t.X.shape[1]), 0.0)
    held = [(line, -1, -1)]
    for epoch in range(t.n_iter):
        for row, (xi, target) in enumerate(zip(t.X, t.y)):
            if error := target - labels(xi, line):
                line = (line[0] + error * xi, line[1] + error)
                held.append((line, epoch, row))
    return held
