"""An event loop in a thread of its own, for callers that have none."""

import asyncio
import concurrent.futures
import contextlib
import functools
import os
import threading
from collections.abc import Callable, Coroutine
from typing import TypeVar

R = TypeVar("R")

TIDY_SEC = 30

_making = threading.Lock()


@functools.cache
def _loop_of(_pid: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a fork does not take the thread along."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="pi-goalctl", daemon=True).start()
    return loop


def block_on(work: Coroutine[object, object, R]) -> R:
    """Ctrl-C cancels the work, and waits until it has tidied up."""
    with _making:
        loop = _loop_of(os.getpid())
    is_over = threading.Event()

    async def watched() -> R:
        try:
            return await work
        finally:
            is_over.set()

    future = asyncio.run_coroutine_threadsafe(watched(), loop)
    try:
        return future.result()
    except BaseException:
        if future.cancel():
            is_over.wait(TIDY_SEC)
        raise


async def in_thread(function: Callable[[], R]) -> R:
    """Unlike with asyncio.to_thread, a function that never returns does not keep the program from ending."""
    outcome: concurrent.futures.Future[R] = concurrent.futures.Future()

    def run() -> None:
        # Nobody wants the outcome once it is cancelled.
        with contextlib.suppress(concurrent.futures.InvalidStateError):
            try:
                outcome.set_result(function())
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
