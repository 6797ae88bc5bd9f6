"""Cells that must have the same outcome in a Jupyter kernel and in ours. They run in order."""

CELLS = r'''
6 * 7
---
_, Out[1], _1, In[1], _i1, len(In), get_ipython().execution_count
---
"quiet";
---
"quiet too";  # with a remark
---
__, _ii, sorted(Out)
---
_ = "mine"
5
---
_
---
%history -n 1-2
---
1 / 0
---
before = 1
raise KeyError("stop")
before = 2
---
before
---
def broken(:
---
  indented = 3
  indented
---
if True:
print("x")
---
>>> pasted = 2
>>> pasted
---


blank_lines_first = 1
blank_lines_first
---
# only a remark
---
import sys
sys.exit(3)
---
raise ExceptionGroup("two", [ValueError(1), TypeError(2)])
---
raise KeyboardInterrupt
---
try:
    1 / 0
except ZeroDivisionError:
    get_ipython().showtraceback()
print("goes on")
---
open("no such file.txt")
not_reached = 1
---
"not_reached" in dir(), __name__, "get_ipython" in dir()
---
{n: list(range(n)) for n in range(12)}
---
{3, 1, 2}, int, len
---
class Shown:
    def _repr_html_(self):
        return "<b>rich</b>"
    def __repr__(self):
        return "plain"
Shown()
---
class Pretty:
    def _repr_pretty_(self, printer, cycle):
        printer.text("0.5")
Pretty()
---
class Unprintable:
    def __repr__(self):
        raise ValueError
Unprintable()
---
%precision 2
---
3.14159
---
%precision
---
from __future__ import annotations
---
def lazy(x: NotDefined): ...
lazy.__annotations__
---
import inspect, pickle
def documented():
    return 1
inspect.getsource(documented), pickle.loads(pickle.dumps(documented))()
---
import asyncio
async def later():
    await asyncio.sleep(0)
    return "awaited"
await later()
---
sys.stdout.write(b"bytes")
---
print("é ✓", 10 % 3, 1 != 2, "what?")
---
text = """
%not a magic
!nor this"""
text
---
documented?
---
%%capture caught
print("inside")
display(Shown())
---
caught.stdout, caught.outputs[0].data["text/html"]
---
%%capture
assert False
---
%%capture
%%time
timed = 4
---
timed
---
%%capture
best = %timeit -o -n1 -r1 pass
---
best.loops
---
%%timeit -n1 -r1
assert False
---
%%capture
%prun -q profiled = 5
---
profiled
---
%no_such_magic
---
%%no_such_magic
1
---
%env COLOUR=green
---
import os
os.environ["COLOUR"]
---
%%writefile tool.py
import sys
made = sys.argv[1:]
if __name__ == "__main__":
    print("tool", made)
---
%run tool.py a b
---
made
---
%%writefile fails.py
assert False
---
%run fails.py
---
%run absent.py
---
%load_ext autoreload
%autoreload 2
import tool
---
from IPython.core.magic import register_cell_magic
@register_cell_magic
def shout(line, cell):
    return cell.upper()
---
%%shout
hello
---
seen = []
get_ipython().events.register("post_run_cell", lambda result: seen.append(result.success))
---
get_ipython().events.callbacks["post_run_cell"].pop()
seen
---
get_ipython().run_cell("nested = 8").success, nested
---
%who_ls ExceptionGroup
---
name = "a b"
!echo {name} $name | tr a-z A-Z
---
!exit 3
_exit_code
---
lines = !printf 'x\ny\n' | sort -r
lines, lines.s
---
!mkdir -p out/deep && touch out/deep/one && cp -r out copy && mv copy/deep/one copy/two && ls copy
---
!ln -s tool.py link.py && tar czf all.tgz tool.py && rm tool.py && tar xzf all.tgz && wc -l link.py
---
!sed -i s/tool/TOOL/ tool.py && grep -c TOOL tool.py && awk 'NR == 1 {print $1}' tool.py
---
!python tool.py c
---
!python -c "import numpy; print(numpy.ones(2).sum())"
---
!timeout 0.1 sleep 5; echo $?
---
!sleep 1 &
---
ls out
---
%%bash
for n in 1 2; do echo "line $n"; done > made.txt
cat made.txt
---
%%bash
exit 1
---
%%sh --out heard
echo heard
---
heard
---
%%python
print(6 * 7)
---
%%capture
%cd out
---
os.listdir()
---
%%capture
%cd ..
---
import subprocess
echo = [sys.executable, "-c", "print(input())"]
subprocess.run(echo, input="fed", text=True, capture_output=True).stdout
---
subprocess.run("exit 2", shell=True, check=True)
---
sleeper = subprocess.Popen(["sleep", "30"], start_new_session=True)
sleeper.terminate()
sleeper.wait()
---
input("Name? ")
---
import concurrent.futures as futures, multiprocessing, multiprocessing.pool
def square(x):
    return x * x
with futures.ThreadPoolExecutor(3) as threads, multiprocessing.pool.ThreadPool(2) as more:
    print(list(threads.map(square, range(3))), more.map(square, range(3)))
---
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(square, range(4)))
---
with futures.ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
    print(list(pool.map(abs, [-1, -2])))
---
forking = multiprocessing.get_context("fork")
queue, total = forking.Queue(), forking.Value("i", 1)
def work():
    total.value += 1
    queue.put("done")
worker = forking.Process(target=work)
worker.start()
queue.get(), worker.join(), total.value
---
from multiprocessing import shared_memory
block = shared_memory.SharedMemory(create=True, size=8)
block.buf[0] = 7
again = shared_memory.SharedMemory(block.name)
print(again.buf[0])
block.unlink()
---
import torch
loader = torch.utils.data.DataLoader(range(6), batch_size=2, num_workers=2)
[batch.tolist() for batch in loader]
---
import fcntl, filelock, sqlite3
with filelock.FileLock("one.lock"), open("two.lock", "w") as file:
    fcntl.flock(file, fcntl.LOCK_EX)
    fcntl.lockf(file, fcntl.LOCK_EX)
    sqlite3.connect("a.db").executescript("PRAGMA journal_mode=WAL; CREATE TABLE t(x)")
---
import pathlib, shutil, tempfile
with tempfile.TemporaryDirectory() as folder:
    shutil.copytree("out", f"{folder}/out")
    shutil.move(shutil.copy2("made.txt", folder), "moved.txt")
shutil.unpack_archive(shutil.make_archive("packed", "gztar", "out"), "unpacked")
pathlib.Path("moved.txt").touch()
os.listdir("unpacked")
---
import signal
def ring(*_):
    raise TimeoutError
signal.signal(signal.SIGALRM, ring)
signal.setitimer(signal.ITIMER_REAL, 0.01)
signal.pause()
---
import matplotlib.pyplot as plt
plt.plot([1, 2])
len(plt.get_fignums())
---
plt.get_fignums(), "inline" in plt.get_backend(), plt.isinteractive()
---
plt.plot([1])
plt.show()
len(plt.gca().lines), plt.close()
---
%%capture drawn
plt.plot([1])
plt.show()
---
sorted(drawn.outputs[0].data)
---
import ipywidgets
slider = ipywidgets.IntSlider(3)
slider.value += 1
slider.value
---
from unittest import mock
with mock.patch("builtins.input", return_value="typed"):
    print(input())
---
import asyncio, multiprocessing
async def later():
    return 4
task = asyncio.create_task(later())
---
await task
---
with multiprocessing.get_context("spawn").Pool(1) as pool:
    print(pool.map(abs, [-2]))
---
%reset -f
"os" in dir()
'''.strip("\n").split("\n---\n")
