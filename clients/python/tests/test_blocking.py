import json
import os
import queue
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pi_goalctl
import pytest
from conftest import DONE, FINISH, ROOT, WAIT
from pi_goalctl import ConnectionLost, GoalError, blocking


def test_both_clients_have_every_method_of_the_contract():
    contract = json.loads((ROOT / "schema/contract.json").read_text())["definitions"]["Methods"]["properties"]
    renamed = {"worker/status": "workers", "worker/stop": "stop_workers"}
    names = {renamed.get(method, method.removeprefix("goal/")) for method in contract} - {"initialize", "rpc.discover"}
    assert names - set(dir(pi_goalctl.Client)) == names - set(dir(blocking.Client)) == set()


def test_ctrl_c_pauses_a_run(workspace):
    # A shell starts its background jobs with SIGINT ignored, and Python leaves it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    space = workspace(script={"main": [WAIT]})

    def interrupt_once_it_waits(events):
        next(e for e in events if e["method"] == "goal/updated" and e["params"]["goal"]["activity"] == "waiting")
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    with blocking.start(cwd=space.cwd, env=space.env) as client:
        with pytest.raises(GoalError, match="goal"):
            client.pause()
        threading.Thread(target=interrupt_once_it_waits, args=[client.events()]).start()
        with pytest.raises(KeyboardInterrupt):
            client.run(**DONE)
        assert client.get()["goal"]["status"] == "paused"
        events = client.events()
    assert [event for event in events if event["method"] == "goal/updated"] == []
    with pytest.raises(ConnectionLost):
        client.get()


def test_a_background_pi_is_shared_and_keeps_its_dialog_over_a_reload(workspace):
    space = workspace(script={"worker": [FINISH[0], *FINISH]})
    command = ["goalctl", "serve", "--", "-e", str(ROOT / "test/fixtures/ask-first.ts")]
    asked = queue.Queue()

    def join(on_dialog=None):
        return blocking.start(background=True, command=command, cwd=space.cwd, env=space.env, on_dialog=on_dialog)

    def leave_open(dialog, withdrawn):
        asked.put((dialog, withdrawn))
        withdrawn.wait()

    def allow(dialog, _):
        asked.put(dialog)
        return {"confirmed": True}

    with ThreadPoolExecutor() as pool:
        editor, other = pool.map(join, [leave_open, None])
    try:
        assert editor.pid == other.pid
        assert [pi["session"] for pi in blocking.list(env=space.env)] == [editor.info["session"]]
        other.close()
        editor.create(**DONE, mode="worker")
        _, withdrawn = asked.get(timeout=60)
        editor.pause()
        assert withdrawn.wait(60)
        editor.resume()
        dialog, withdrawn = asked.get(timeout=60)
        editor.close()
        assert withdrawn.wait(60)
        with join(allow) as reloaded:
            assert reloaded.wait()["goal"]["status"] == "complete"
            assert asked.get_nowait() == dialog
            assert "write" in [item.get("name") for item in reloaded.log()["items"]]
    finally:
        os.kill(editor.pid, signal.SIGTERM)


def test_says_why_a_background_pi_did_not_start(workspace):
    space = workspace()
    command = ["goalctl", "serve", "--pi", "/no/such/pi"]
    with pytest.raises(ConnectionLost, match="Could not start /no/such/pi"):
        blocking.start(background=True, command=command, cwd=space.cwd, env=space.env)
    with pytest.raises(TypeError, match="backgrund"):
        blocking.start(backgrund=True)


def test_the_example(workspace):
    verdict = {"criteria": [{"id": "objective", "state": "met", "evidence": "Read it."}]}
    evaluator = [{"calls": [{"name": "submit_verdict", "args": verdict}]}]
    files = {"package.json": '{"scripts": {"test": "test -f done"}}'}
    space = workspace(script={"main": FINISH, "evaluator": evaluator}, files=files)
    env = {**space.env, "PYTHONPATH": str(ROOT / "clients/python/src")}
    output = subprocess.check_output([sys.executable, ROOT / "examples/host_blocking.py"], cwd=space.cwd, env=env)
    assert re.fullmatch(r"write.*done\n(.*\n)*complete\n", output.decode())
