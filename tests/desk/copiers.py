"""Two made-up classes, in each of which 20 of 200 have copied something."""

import json

from classroom import CASES, core_paper

LEARNERS, FRESH = (
    [json.loads(line) for line in (CASES / f"{name}.jsonl").read_bytes().splitlines()]
    for name in ("copying", "copying-fresh")
)


def paper_of(room, learner):
    paper = core_paper(room, **learner["blanks"]).write("count-repeats", learner["repeats"])
    paper.write("train", "def train(X, y):\n    return Perceptron(0.1, 10).fit(X, y)")
    return paper.write("why-moons-fail", learner["essay"])
