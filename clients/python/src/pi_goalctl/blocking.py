"""The same client for programs with no event loop. Any thread may call it."""

import asyncio
import builtins
import functools
import os
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator, Mapping
from typing import Concatenate, ParamSpec, Self, TypeVar, Unpack

from . import connect
from . import types as t
from ._loop import block_on, in_thread
from .client import Client as AsyncClient
from .connection import DialogHandler as AsyncDialogHandler
from .discovery import RunningPi, StrPath, running_pis
from .events import Event

P = ParamSpec("P")
R = TypeVar("R")

DialogHandler = Callable[[t.Dialog, threading.Event], t.DialogAnswer | None]
"""Runs in a thread of its own. The event is set when the dialog is withdrawn. None, or raising, declines it."""


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Coroutine[object, object, R]],
) -> Callable[Concatenate["Client", P], R]:
    @functools.wraps(method)
    def call(self: "Client", /, *args: P.args, **params: P.kwargs) -> R:
        return block_on(method(self._client, *args, **params))

    return call


def _iterate(events: AsyncGenerator[Event, None]) -> Iterator[Event]:
    async def following() -> Event | None:
        return await anext(events, None)

    while event := block_on(following()):
        yield event


class Client:
    """Get one from `start` or `attach`. Each method is that of the asyncio client, and returns when it is answered."""

    def __init__(self, client: AsyncClient) -> None:
        self._client = client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def info(self) -> t.InitializeResult:
        return self._client.info

    @property
    def seq(self) -> int:
        return self._client.seq

    @property
    def pid(self) -> int | None:
        return self._client.pid

    def request(self, method: str, params: Mapping[str, object], result: type[R]) -> R:
        """Calls any method. `result` only names the type of its result."""
        return block_on(self._client.request(method, params, result))

    def events(self, after: int | None = None) -> Iterator[Event]:
        """Notifications after `after` (default: from now), the numbered ones in order and whole. Ends on `close`."""

        async def listen() -> AsyncGenerator[Event, None]:
            return self._client.events(after)

        return _iterate(block_on(listen()))

    close = _blocking(AsyncClient.close)
    run = _blocking(AsyncClient.run)
    create = _blocking(AsyncClient.create)
    get = _blocking(AsyncClient.get)
    update = _blocking(AsyncClient.update)
    pause = _blocking(AsyncClient.pause)
    resume = _blocking(AsyncClient.resume)
    steer = _blocking(AsyncClient.steer)
    complete = _blocking(AsyncClient.complete)
    clear = _blocking(AsyncClient.clear)
    wait = _blocking(AsyncClient.wait)
    log = _blocking(AsyncClient.log)
    enqueue = _blocking(AsyncClient.enqueue)
    skip = _blocking(AsyncClient.skip)
    artifacts = _blocking(AsyncClient.artifacts)
    attempts = _blocking(AsyncClient.attempts)
    diff = _blocking(AsyncClient.diff)
    rollback = _blocking(AsyncClient.rollback)
    reopen = _blocking(AsyncClient.reopen)
    accept = _blocking(AsyncClient.accept)
    discard = _blocking(AsyncClient.discard)
    list = _blocking(AsyncClient.list)
    workers = _blocking(AsyncClient.workers)
    stop_workers = _blocking(AsyncClient.stop_workers)


def _off_the_loop(on_dialog: DialogHandler | None) -> AsyncDialogHandler | None:
    if on_dialog is None:
        return None

    async def ask(dialog: t.Dialog) -> t.DialogAnswer | None:
        withdrawn = threading.Event()
        try:
            return await in_thread(lambda: on_dialog(dialog, withdrawn))
        except asyncio.CancelledError:
            withdrawn.set()
            raise

    return ask


def start(*, on_dialog: DialogHandler | None = None, **options: Unpack[connect.StartOptions]) -> Client:
    """Starts Pi and connects to it."""
    return Client(block_on(connect.start(on_dialog=_off_the_loop(on_dialog), **options)))


def attach(
    socket: StrPath | None = None, *, on_dialog: DialogHandler | None = None, **options: Unpack[connect.AttachOptions]
) -> Client:
    """Connects to `socket`, or to the one Pi that runs in `cwd` or nearest above it in its repository."""
    return Client(block_on(connect.attach(socket, on_dialog=_off_the_loop(on_dialog), **options)))


def list(*, env: Mapping[str, str] = os.environ) -> builtins.list[RunningPi]:
    """Every Pi of this user that serves a socket and answers."""
    return block_on(running_pis(env=env))
