import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[3]

DONE = {"objective": "目标 \u2028 🎯", "criteria": [{"text": "It exists", "check": "test -f done"}], "evaluator": False}
FINISH = [{"calls": [{"name": "write", "args": {"path": "done", "content": ""}}]}, "Finished."]
WAIT = {"calls": [{"name": "update_goal", "args": {"status": "waiting"}}]}


@pytest.fixture
def workspace():
    """Makes workspaces of the test kit, each with real Pi on its PATH and a scripted model."""
    holders = []

    def make(**options):
        command = ["node", ROOT / "test/fixtures/hold-workspace.js", json.dumps(options)]
        holder = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        holders.append(holder)
        return SimpleNamespace(**json.loads(holder.stdout.readline()), root=ROOT)

    yield make
    for holder in holders:
        holder.communicate()
        assert holder.returncode == 0
