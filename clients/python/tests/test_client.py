import asyncio
import json
import os
import signal
import subprocess
import sys

import pytest
from conftest import DONE, FINISH, WAIT
from pi_goalctl import ConnectionLost, GoalError, attach, start


def test_runs_a_goal_and_answers_its_dialog(workspace):
    space = workspace(script={"worker": ["Not yet.", *FINISH]})
    asked = []

    async def allow(dialog):
        asked.append(dialog["title"])
        return {"confirmed": True}

    async def main():
        command = ["goalctl", "serve", "--", "-e", str(space.root / "test/fixtures/ask-first.ts")]
        async with await start(command=command, cwd=space.cwd, env=space.env, on_dialog=allow) as client:
            goal = await client.run(**DONE, mode="worker")
            assert (goal["status"], goal["objective"], asked) == ("complete", DONE["objective"], ["Allow this write?"])
            assert [worker["state"] for worker in (await client.workers())["workers"]] == ["completed"] * 2
            numbers = []
            async for event in client.events(after=0):
                numbers.append(event["params"]["seq"])
                if numbers[-1] == client.seq:
                    break
            assert numbers == list(range(1, client.seq + 1))

    asyncio.run(main())


def test_refusals_carry_their_names_and_a_cancelled_run_pauses(workspace):
    space = workspace(script={"main": [WAIT]})

    async def main():
        async with await start(cwd=space.cwd, env=space.env) as client:
            with pytest.raises(GoalError) as refusal:
                await client.pause()
            assert (refusal.value.code, refusal.value.name) == (-32001, "no_goal")
            with pytest.raises(GoalError) as refusal:
                await client.create(objective=" ")
            assert refusal.value.issues[0]["path"] == "/objective"
            with pytest.raises(GoalError, match="4 MiB"):
                await client.create(objective="x" * 5_000_000)
            events = client.events()
            running = asyncio.create_task(client.run(**{**DONE, "objective": "目" * 100_000}))
            async for event in events:
                if event["method"] == "goal/updated" and event["params"]["goal"]["activity"] == "waiting":
                    break
            running.cancel()
            with pytest.raises(asyncio.CancelledError):
                await running
            assert (await client.get())["goal"]["status"] == "paused"

    asyncio.run(main())


def test_attaches_to_the_pi_of_a_folder_and_notices_its_end(workspace):
    space = workspace(script={"main": [WAIT, WAIT]})
    command = ["goalctl", "run", "Wait", "--detach", "--json"]

    async def main():
        async with await attach(cwd=space.cwd, env=space.env) as client:
            assert (await client.get())["goal"]["objective"] == "Wait"
            os.kill(pid, signal.SIGTERM)
            with pytest.raises(ConnectionLost):
                async for _ in client.events():
                    pass

    with pytest.raises(ConnectionLost, match="No Pi"):
        asyncio.run(attach(cwd=space.cwd, env=space.env))
    pid = json.loads(subprocess.check_output(command, cwd=space.cwd, env=space.env))["pid"]
    asyncio.run(main())


def test_says_why_pi_did_not_start(workspace):
    space = workspace()
    with pytest.raises(ConnectionLost, match="Could not start /no/such/pi"):
        asyncio.run(start(command=["goalctl", "serve", "--pi", "/no/such/pi"], cwd=space.cwd, env=space.env))


def test_the_example(workspace):
    verdict = {"criteria": [{"id": "objective", "state": "met", "evidence": "Read it."}]}
    evaluator = [{"calls": [{"name": "submit_verdict", "args": verdict}]}]
    files = {"package.json": '{"scripts": {"test": "test -f done"}}'}
    space = workspace(script={"main": FINISH, "evaluator": evaluator}, files=files)
    env = {**space.env, "PYTHONPATH": str(space.root / "clients/python/src")}
    output = subprocess.check_output([sys.executable, space.root / "examples/host.py"], cwd=space.cwd, env=env)
    assert output.decode().splitlines()[-1] == "complete"


def test_reviews_undoes_and_brings_home_the_work(workspace):
    more = [{"calls": [{"name": "write", "args": {"path": "more", "content": "x\n"}}]}, "Added."]
    space = workspace(git=True, script={"worker": [*FINISH, *more]})

    async def main():
        async with await start(cwd=space.cwd, env=space.env) as client:
            goal = await client.run(**DONE, mode="worker", worktree=True)
            await client.reopen(message="Add more")
            await client.wait()
            assert [each["changedFiles"] for each in (await client.attempts())["attempts"]] == [["done"], ["more"]]
            assert [file["path"] for file in (await client.diff(from_=1, to=2))["files"]] == ["more"]
            assert (await client.rollback(to=1))["files"] == ["more"]
            assert (await client.accept(unverified=True))["commit"]
            assert sorted(os.listdir(space.cwd)) == [".git", "done"]
            assert [(row["id"], row["accepted"]) for row in (await client.list())["goals"]] == [(goal["id"], True)]
            assert (await client.discard())["discarded"]

    asyncio.run(main())
