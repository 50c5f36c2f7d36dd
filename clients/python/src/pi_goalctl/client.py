"""The contract's methods."""

import asyncio
import contextlib
from typing import Unpack

from . import types as t
from .connection import Connection
from .errors import ConnectionLost, GoalError


class Client(Connection):
    """Get one from `start` or `attach`."""

    async def create(self, **params: Unpack[t.CreateParams]) -> t.GoalResult:
        return await self.request("goal/create", params, t.GoalResult)

    async def get(self, **params: Unpack[t.GoalParams]) -> t.GetResult:
        return await self.request("goal/get", params, t.GetResult)

    async def update(self, **params: Unpack[t.UpdateParams]) -> t.GoalResult:
        return await self.request("goal/update", params, t.GoalResult)

    async def pause(self, **params: Unpack[t.GoalParams]) -> t.GoalResult:
        return await self.request("goal/pause", params, t.GoalResult)

    async def resume(self, **params: Unpack[t.ResumeParams]) -> t.GoalResult:
        return await self.request("goal/resume", params, t.GoalResult)

    async def steer(self, **params: Unpack[t.SteerParams]) -> t.GoalResult:
        return await self.request("goal/steer", params, t.GoalResult)

    async def complete(self, **params: Unpack[t.GoalParams]) -> t.GoalResult:
        return await self.request("goal/complete", params, t.GoalResult)

    async def clear(self, **params: Unpack[t.GoalParams]) -> t.ClearResult:
        return await self.request("goal/clear", params, t.ClearResult)

    async def wait(self, **params: Unpack[t.WaitParams]) -> t.WaitResult:
        return await self.request("goal/wait", params, t.WaitResult)

    async def log(self, **params: Unpack[t.LogParams]) -> t.LogResult:
        return await self.request("goal/log", params, t.LogResult)

    async def enqueue(self, **params: Unpack[t.EnqueueParams]) -> t.GoalResult:
        return await self.request("goal/enqueue", params, t.GoalResult)

    async def skip(self, **params: Unpack[t.SkipParams]) -> t.GoalResult:
        return await self.request("goal/skip", params, t.GoalResult)

    async def artifacts(self, **params: Unpack[t.GoalParams]) -> t.ArtifactsResult:
        return await self.request("goal/artifacts", params, t.ArtifactsResult)

    async def attempts(self, **params: Unpack[t.AttemptsParams]) -> t.AttemptsResult:
        return await self.request("goal/attempts", params, t.AttemptsResult)

    async def diff(self, *, from_: int | str | None = None, **params: Unpack[t.DiffParams]) -> t.DiffResult:
        """`from_` is the protocol's `from`, which is a keyword in Python."""
        return await self.request("goal/diff", params if from_ is None else {**params, "from": from_}, t.DiffResult)

    async def rollback(self, **params: Unpack[t.RollbackParams]) -> t.RollbackResult:
        return await self.request("goal/rollback", params, t.RollbackResult)

    async def reopen(self, **params: Unpack[t.ReopenParams]) -> t.GoalResult:
        return await self.request("goal/reopen", params, t.GoalResult)

    async def accept(self, **params: Unpack[t.AcceptParams]) -> t.AcceptResult:
        return await self.request("goal/accept", params, t.AcceptResult)

    async def discard(self, **params: Unpack[t.GoalParams]) -> t.DiscardResult:
        return await self.request("goal/discard", params, t.DiscardResult)

    async def list(self, **params: Unpack[t.ListParams]) -> t.ListResult:
        return await self.request("goal/list", params, t.ListResult)

    async def workers(self, **params: Unpack[t.WorkerParams]) -> t.WorkersResult:
        return await self.request("worker/status", params, t.WorkersResult)

    async def stop_workers(self, **params: Unpack[t.WorkerParams]) -> t.WorkersResult:
        return await self.request("worker/stop", params, t.WorkersResult)

    async def run(self, **params: Unpack[t.CreateParams]) -> t.Goal:
        """Creates the goal and returns it once it has stopped. Cancelling this pauses the goal."""
        creating = asyncio.ensure_future(self.create(**params))
        try:
            goal = (await self.wait(goalId=(await asyncio.shield(creating))["goal"]["id"]))["goal"]
        except asyncio.CancelledError:
            with contextlib.suppress(GoalError, ConnectionLost):
                await self.pause(goalId=(await creating)["goal"]["id"])
            raise
        if goal is None:
            message = "The goal was cleared or replaced before it stopped."
            raise GoalError({"code": -32001, "message": message, "data": {"code": "no_goal"}})
        return goal
