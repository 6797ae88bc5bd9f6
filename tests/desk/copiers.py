"""The made-up class of cases/copying.jsonl, in which 20 of 200 have copied something."""

import json

from classroom import CASES, core_paper

LEARNERS = [json.loads(line) for line in (CASES / "copying.jsonl").read_bytes().splitlines()]


def paper_of(room, learner):
    paper = core_paper(room, **learner["blanks"]).write("count-repeats", learner["repeats"])
    paper.write("train", "def train(X, y):\n    return Perceptron(0.1, 10).fit(X, y)")
    return paper.write("why-moons-fail", learner["essay"])
