"""The contract over a stream of one JSON-RPC message a line."""

import asyncio
import contextlib
import itertools
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Literal, Self, TypedDict, TypeVar, Unpack, cast

from . import types as t

MAX_MESSAGE_BYTES = 4 * 1024 * 1024

DialogHandler = Callable[[t.Dialog], Awaitable[t.DialogAnswer]]
Message = dict[str, object]
R = TypeVar("R")


class ProgressEvent(TypedDict):
    method: Literal["goal/progress"]
    params: t.GoalProgress


class SessionEvent(TypedDict):
    method: Literal["session/changed"]
    params: t.SessionChanged


Event = t.GoalEvent | t.WorkerEvent | ProgressEvent | SessionEvent


class GoalError(Exception):
    """A refusal. `name` is the contract's, such as "no_goal", and None for JSON-RPC's own errors."""

    def __init__(self, error: t.RpcError) -> None:
        super().__init__(error["message"])
        self.code = error["code"]
        self.name = error.get("data", {}).get("code")
        self.issues = error.get("data", {}).get("issues", [])


class ConnectionLost(ConnectionError):
    """Pi could not be reached, or has gone."""


class Client:
    """Get one from `start` or `attach`."""

    info: t.InitializeResult
    seq = 0
    """The latest seq that this client has seen."""

    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        on_dialog: DialogHandler | None,
        finish: Callable[[], Awaitable[str]],
    ) -> None:
        """`finish` ends the other side, and says why it ended."""
        self._writer = writer
        self._on_dialog = on_dialog
        self._finish = finish
        self._ids = itertools.count()
        self._pending: dict[object, asyncio.Future[Message]] = {}
        self._queues: set[asyncio.Queue[Event | None]] = set()
        self._dialogs: set[asyncio.Task[None]] = set()
        self._lost: str | None = None
        self._is_closing = False
        self._reading = asyncio.create_task(self._read(reader))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends a Pi that `start` began, which pauses an active goal. One that was attached to runs on."""
        self._is_closing = True
        await self._finish()
        await self._reading

    async def request(self, method: str, params: Mapping[str, object], result: type[R]) -> R:
        """Calls any method. `result` only names the type of its result."""
        if self._lost is not None:
            raise ConnectionLost(self._lost)
        request_id = next(self._ids)
        self._send({"id": request_id, "method": method, "params": params})
        self._pending[request_id] = asyncio.get_running_loop().create_future()
        try:
            response = await self._pending[request_id]
        finally:
            del self._pending[request_id]
        if "error" in response:
            raise GoalError(cast(t.RpcError, response["error"]))
        return cast(R, response["result"])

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

    def events(self, after: int | None = None) -> AsyncIterator[Event]:
        """Notifications after `after` (default: from now), in order and none missing. Ends on `close`."""
        return self._follow(self.seq if after is None else after)

    async def _follow(self, seq: int) -> AsyncIterator[Event]:
        queue: asyncio.Queue[Event | None] = asyncio.Queue()
        self._queues.add(queue)
        try:
            # The connection itself loses nothing, so only what came before the queue needs replaying.
            start = self.seq
            while seq < start:
                replayed = (await self.request("goal/events", {"after": seq}, t.EventsResult))["events"]
                for past in replayed:
                    yield past
                seq = replayed[-1]["params"]["seq"] if replayed else start
            while self._lost is None or not queue.empty():
                event = await queue.get()
                if event is None:
                    break
                if event["method"] == "session/changed":
                    seq = 0
                if event["method"] == "goal/progress" or not start < event["params"]["seq"] <= seq:
                    yield event
            if not self._is_closing:
                raise ConnectionLost(self._lost)
        finally:
            self._queues.discard(queue)

    def _send(self, message: Message) -> None:
        line = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, allow_nan=False)
        data = line.encode(errors="backslashreplace")
        if len(data) > MAX_MESSAGE_BYTES:
            raise GoalError({"code": -32600, "message": "The message is over the limit of 4 MiB."})
        self._writer.write(data + b"\n")

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            while (line := await reader.readline()).endswith(b"\n"):
                self._receive(json.loads(line))
        except ConnectionError:
            pass
        finally:
            self._lost = await self._finish()
            for future in self._pending.values():
                if not future.done():
                    future.set_exception(ConnectionLost(self._lost))
            for queue in self._queues:
                queue.put_nowait(None)
            for dialog in self._dialogs:
                dialog.cancel()

    def _receive(self, message: Message) -> None:
        if message.get("method") == "ui/dialog":
            task = asyncio.create_task(self._answer(message))
            self._dialogs.add(task)
            task.add_done_callback(self._dialogs.discard)
        elif "method" in message:
            event = cast(Event, {"method": message["method"], "params": message["params"]})
            if event["method"] != "goal/progress":
                self.seq = event["params"]["seq"]
            for queue in self._queues:
                queue.put_nowait(event)
        elif (future := self._pending.get(message["id"])) and not future.done():
            self.seq = max(self.seq, cast(dict[str, int], message.get("result", {})).get("seq", 0))
            future.set_result(message)

    async def _answer(self, request: Message) -> None:
        reply: Message = {"error": {"code": -32601, "message": "No dialogs here."}}
        try:
            if self._on_dialog:
                reply = {"result": await self._on_dialog(cast(t.Dialog, request["params"]))}
        finally:
            self._send({"id": request["id"], **reply})
