"""Run every notebook from the top, in a scratch folder. With --save, keep the new outputs."""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parents[1]
os.environ["PYTHONPATH"] = str(ROOT)  # the kernel runs this checkout, whichever is installed


def is_fleeting(output):
    """Whether an output is a progress bar, or the notice that comes once after an install."""
    is_notice = output.get("text", "").startswith("analyzer is compiling")
    return is_notice or output.get("name") == "stderr" or output.get("data") == {"text/plain": ""}


for path in sorted(ROOT.glob("notebooks/*.ipynb")):
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        options = {"record_timing": False, "store_widget_state": False, "timeout": 1200}
        NotebookClient(notebook, coalesce_streams=True, **options).execute(cwd=folder)
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if not is_fleeting(output)]
    if "--save" in sys.argv:
        nbformat.write(notebook, path)
    print(f"ran {path.name}")
