"""Run cells in a real Jupyter kernel, and read what each prints."""

import nbformat
from nbclient import NotebookClient

# Hides the checkout, as on a learner's own machine.
ALONE = """import os, sys
sys.path[:] = [path for path in sys.path if not os.path.exists(path + "/course.py")]"""


def run_in_kernel(folder, sources):
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, [ALONE, *sources]))
    )
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return [
        "".join(
            output.get("text") or "\n".join(output.traceback) for output in cell.outputs
        ).strip()
        for cell in notebook.cells[1:]
    ]
