"""Every notebook runs, in a real kernel and with few trials."""

import json
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parent.parent / "notebooks"
FEW_TRIALS = """
from simkit.studies.trials import Sample
usual = Sample.for_models
Sample.for_models = lambda models, trials, seed: usual(models, 200, seed)
"""


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws(path, folder):
    notebook = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "commit notebooks without their outputs"
    assert path.name in (FOLDER / "README.md").read_text(encoding="utf-8")
    notebook.cells.insert(0, nbformat.v4.new_code_cell(FEW_TRIALS))
    client = NotebookClient(notebook, timeout=300)
    # nbclient's stand-in for an output widget can make it miss the kernel's reply, and wait for ever.
    client.widget_registry.clear()
    client.execute()
    # An error in a slider's function is shown, and does not stop the notebook.
    everything = json.dumps(notebook)
    assert '"image/png"' in everything
    assert '"output_type": "error"' not in everything
    assert '"name": "stderr"' not in everything
