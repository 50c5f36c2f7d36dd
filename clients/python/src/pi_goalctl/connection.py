"""JSON-RPC over a stream of one message a line: requests, notifications and dialogs."""

import asyncio
import contextlib
import itertools
import json
import logging
import weakref
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from typing import Self, TypeVar, cast

from . import types as t
from .errors import ConnectionLost, GoalError
from .events import Event, Inbox, seq_of

MAX_MESSAGE_BYTES = 4 * 1024 * 1024
CANCEL = "$/cancelRequest"

DialogHandler = Callable[[t.Dialog], Awaitable[t.DialogAnswer | None]]
"""Returning None, or raising, declines the dialog. It is cancelled when the dialog is withdrawn."""

Message = dict[str, object]
R = TypeVar("R")


def _parse(line: bytes) -> Message | None:
    """None for a line that is no message, such as a login banner."""
    try:
        message = json.loads(line)
    except ValueError:
        return None
    return message if isinstance(message, dict) else None


class Connection:
    info: t.InitializeResult
    """The result of `initialize`. Its `session` follows Pi's."""
    seq = 0
    """The latest seq that this client has seen."""
    pid: int | None = None
    """The process that `start` began, or that holds the background Pi."""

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
        # An iterator that is dropped unread takes its inbox with it.
        self._inboxes: weakref.WeakSet[Inbox] = weakref.WeakSet()
        self._dialogs: dict[object, asyncio.Task[None]] = {}
        self._lost: str | None = None
        self._is_closing = False
        self._reading = asyncio.create_task(self._read(reader))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def initialize(self, activity: bool) -> Self:
        """`start` and `attach` call this. If it fails, the connection is closed."""
        try:
            self.info = await self.request("initialize", {"activity": True} if activity else {}, t.InitializeResult)
            # This finds the session's seq. Unreadable storage is each later call's own error.
            with contextlib.suppress(GoalError):
                await self.request("goal/get", {}, t.GetResult)
        except BaseException as error:
            await self.close()
            if isinstance(error, GoalError):
                raise ConnectionLost(str(error)) from None
            raise
        return self

    async def close(self) -> None:
        """Ends a Pi that `start` began, which pauses an active goal. One in the background or attached to runs on."""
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
        except asyncio.CancelledError:
            if method == "goal/wait":
                self._send({"method": CANCEL, "params": {"id": request_id}})
            raise
        finally:
            del self._pending[request_id]
        if "error" in response:
            raise GoalError(cast(t.RpcError, response["error"]))
        return cast(R, response["result"])

    def events(self, after: int | None = None) -> AsyncGenerator[Event, None]:
        """Notifications after `after` (default: from now), the numbered ones in order and whole. Ends on `close`."""
        inbox = Inbox()
        self._inboxes.add(inbox)
        if self._lost is not None:
            inbox.end()
        return self._follow(inbox, self.seq if after is None else after, self.seq)

    async def _follow(self, inbox: Inbox, seq: int, start: int) -> AsyncGenerator[Event, None]:
        # The connection itself loses nothing, so only what came before the inbox needs replaying.
        while seq < start:
            replayed = (await self.request("goal/events", {"after": seq}, t.EventsResult))["events"]
            for past in replayed:
                yield past
            seq = replayed[-1]["params"]["seq"] if replayed else start
        while event := await inbox.get():
            if event["method"] == "session/changed":
                seq = 0
            number = seq_of(event)
            if number is None or not start < number <= seq:
                yield event
        if not self._is_closing:
            raise ConnectionLost(self._lost)

    def _send(self, message: Message) -> None:
        line = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, allow_nan=False)
        data = line.encode(errors="backslashreplace")
        if len(data) > MAX_MESSAGE_BYTES:
            raise GoalError({"code": -32600, "message": "The message is over the limit of 4 MiB."})
        if not self._writer.is_closing():
            self._writer.write(data + b"\n")

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            while (line := await reader.readline()).endswith(b"\n"):
                if message := _parse(line):
                    self._receive(message)
        except ConnectionError:
            pass
        finally:
            self._lost = await self._finish()
            for future in self._pending.values():
                if not future.done():
                    future.set_exception(ConnectionLost(self._lost))
            for inbox in self._inboxes:
                inbox.end()
            for dialog in self._dialogs.values():
                dialog.cancel()

    def _receive(self, message: Message) -> None:
        method, request_id = message.get("method"), message.get("id")
        params = cast(Message, message.get("params") or {})
        if method == "ui/dialog":
            task = self._dialogs[request_id] = asyncio.create_task(self._answer(request_id, cast(t.Dialog, params)))
            task.add_done_callback(lambda _: self._dialogs.pop(request_id, None))
        elif method == CANCEL:
            if dialog := self._dialogs.get(params.get("id")):
                dialog.cancel()
        elif method:
            self._announce(cast(Event, {"method": method, "params": params}))
        elif (future := self._pending.get(request_id)) and not future.done():
            self.seq = max(self.seq, cast(dict[str, int], message.get("result") or {}).get("seq", 0))
            future.set_result(message)

    def _announce(self, event: Event) -> None:
        if (number := seq_of(event)) is not None:
            self.seq = number
        if event["method"] == "session/changed" and hasattr(self, "info"):
            self.info = {**self.info, "session": event["params"]["session"]}
        for inbox in self._inboxes:
            inbox.put(event)

    async def _answer(self, request_id: object, dialog: t.Dialog) -> None:
        """A dialog that is cancelled gets no answer, so a background Pi keeps it for the next client."""
        if not self._on_dialog:
            return self._send({"id": request_id, "error": {"code": -32601, "message": "No dialogs here."}})
        try:
            self._send({"id": request_id, "result": await self._on_dialog(dialog) or {"cancelled": True}})
        except Exception:
            logging.getLogger("pi_goalctl").exception("on_dialog failed, so the dialog is declined.")
            self._send({"id": request_id, "result": {"cancelled": True}})
