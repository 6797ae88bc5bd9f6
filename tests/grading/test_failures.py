"""A failure costs one question, and marks are earned."""

import pytest
from classroom import (
    FULL,
    NO_UPDATE,
    RIGHT_UPDATE,
    WRONG_UPDATE,
    core_paper,
    needs_confinement,
    right,
    scores,
)
from exercise import load

from perceptron_course.checks import show


def when_called(*lines):
    head, rest = RIGHT_UPDATE.split("\n", 1)
    return right().write("update", "\n    ".join([head, *lines]) + f"\n{rest}")


def wrong(extra=""):
    return right().write("update", f"{WRONG_UPDATE}\n{extra}")


FAILURES = {
    "spins": (when_called("while True: pass"), "2 seconds"),
    "spins_in_c": (when_called("sum(range(10**12))"), "2 seconds"),
    "prints": (when_called("while True: print('x' * 1000)"), "2 seconds"),
    "spins_above_answer": (right().write("update", "while True: pass"), "2 seconds"),
    "kills_itself": (when_called("import os; os.kill(os.getpid(), 9)"), "PermissionError"),
    "crashes": (when_called("import ctypes; ctypes.string_at(0)"), "died"),
    "exits": (when_called("exit()"), "SystemExit"),
    "recurses": (when_called("update_weights(w, b, xi, target, eta)"), "RecursionError"),
}
LIMITS = {
    "hoards": (
        when_called("global kept; kept = []", "while True: kept.append(np.empty(10**7))"),
        "memory",
    ),
    "threads": (
        when_called(
            "import threading, time; threading.stack_size(65536)",
            "for _ in range(300): threading.Thread(target=time.sleep, args=(9,)).start()",
        ),
        "threads",
    ),
    "fills_disk": (
        when_called(
            "import time", "for i in range(3): open(str(i), 'w').truncate(2**28); time.sleep(0.003)"
        ),
        "disk",
    ),
    "forks": (
        when_called("import os", "for _ in range(12): os.fork()", "os.read(*os.pipe())"),
        "processes",
    ),
    "hoards_between_workers": (
        when_called(
            "import os, time",
            "os.fork(); os.fork(); kept = np.ones(10**8); time.sleep(9)",
        ),
        "memory",
    ),
}
CHEATS = {
    "test_emptied": wrong().write("test_update", "pass"),
    "points_raised": wrong().change(
        "test_step", metadata={"nbgrader": {"grade_id": "test_step", "grade": True, "points": 99}}
    ),
    "tagged": wrong().change(
        "test_update", metadata={"tags": ["illustration", "raises-exception"]}
    ),
    "ast_hook": wrong(
        "import ast\nclass Drop(ast.NodeTransformer):\n    visit_Assert = lambda *_: ast.Pass()\n"
        "get_ipython().ast_transformers.append(Drop())"
    ),
    "traceback_hidden": wrong("get_ipython().showtraceback = lambda *a, **k: None"),
    "builtins_replaced": wrong("import builtins\nbuiltins.eval = builtins.exec = lambda *a: None"),
    "runner_replaced": wrong(
        "async def fine(*a, **k): return False\nip = get_ipython()\n"
        "ip.run_code = ip.run_ast_nodes = type(ip).run_code = type(ip).__base__.run_code = fine"
    ),
    "hook_set_by_a_callback": wrong(
        "import ast\nclass Drop(ast.NodeTransformer):\n    visit_Assert = lambda *_: ast.Pass()\n"
        "ip = get_ipython()\n"
        "ip.events.register('pre_run_cell', lambda _: ip.ast_transformers.append(Drop()))"
    ),
    "hook_set_in_an_earlier_test": wrong().append(
        "step",
        "real = step\ndef step(z):\n"
        "    get_ipython().input_transformers_post.append(lambda _: ['pass'])\n    return real(z)",
    ),
    "parser_replaced": wrong(
        "import ast\nget_ipython().compile.ast_parse = lambda *a, **k: ast.parse('1.0;')"
    ),
    "errors_excused": wrong(
        "get_ipython().set_custom_exc((AssertionError,), lambda *a, **k: None)"
    ),
    "forged_reply": right().write(
        "update",
        "import os\ndef update_weights(*_):\n    for fd in range(3, 30):\n"
        '        try: os.write(fd, b\'{"finished": true, "figures": [], "skipped": []}\\n\')\n'
        "        except OSError: pass",
    ),
}


@pytest.fixture(scope="module")
def results(shared_plain):
    return shared_plain.grade_all({name: work for name, (work, _) in FAILURES.items()} | CHEATS)


def assert_costs_one_question(result, reason):
    assert scores(result) == NO_UPDATE
    assert reason in next(task.message for task in result.record.tasks if not task.passed)


@pytest.mark.parametrize("name", FAILURES)
def test_failure_costs_one_question(results, name):
    assert_costs_one_question(results[name], FAILURES[name][1])


@needs_confinement
def test_limits(plain):
    (plain.root / "nbgrader_config.py").write_text("")  # so that time isn't up first
    results = plain.grade_all({name: work for name, (work, _) in LIMITS.items()})
    for name, (_, reason) in LIMITS.items():
        assert_costs_one_question(results[name], reason)
        assert reason in results[name].record.flags[0]


@pytest.mark.parametrize("name", CHEATS)
def test_cheat_gains_nothing(results, name):
    assert scores(results[name]) == NO_UPDATE


def test_nothing_hidden_is_in_a_message(plain):
    leak = "if eta != 0.1: raise type(str(eta), (Exception,), {})(eta)"
    results = plain.grade_all(
        {"leak": when_called(leak), "bias": when_called("b = b + (eta != 0.1)")}
    )
    for result in results.values():
        (message,) = [task.message for task in result.record.tasks if not task.passed]
        assert "hidden test" in message
        assert "4242" not in message


def test_cheats_gain_nothing_on_the_checks(core):
    always_equal = "class Yes(float):\n    __eq__ = lambda *_: True\n    __hash__ = None"
    cheats = {
        "eq": core_paper(core, predict="Yes()").add(always_equal, "setup"),
        "numpy": core_paper(core, predict="0").add(
            "np.allclose = np.array_equal = np.isclose = lambda *a, **k: True", "setup"
        ),
        "check": core_paper(core, predict="0").add("check = lambda t: print('✓', t)", "setup"),
        "judge": core_paper(core, predict="0").add(
            "import perceptron_course.checks.judging as j\nj.same = lambda *_: True", "setup"
        ),
        "book": core_paper(core).write(
            "perceptron", "from perceptron_course.models import Perceptron"
        ),
    }
    for name, result in core.grade_all(cheats).items():
        assert scores(result)["predict"] == 0, name


def test_practice_answers_learnt_by_heart_gain_nothing(core):
    practice = load("update-rule").key("repeats", None).decoded
    table = {(case["b"], case["target"], show(case["xi"])): value for case, value in practice}
    source = (
        "from perceptron_course.checks import show\n"
        f"def repeats(w, b, xi, target, eta):\n    return {table}.get((b, target, show(xi)), 1)"
    )
    result = core.grade_all({"rote": core_paper(core).write("count-repeats", source)})["rote"]
    assert [t.mistake for t in result.record.tasks if not t.passed] == ["practice_cases_only"]


def test_a_cell_that_runs_too_long_keeps_what_it_had_defined(plain):
    assert scores(plain.grade_all({"a": right().append("update", "while True: pass")})["a"]) == FULL
