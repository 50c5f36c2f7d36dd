"""The two ways to a controller."""

import asyncio
import contextlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import types as t
from .client import MAX_MESSAGE_BYTES, Client, ConnectionLost, DialogHandler, GoalError

# An answer carries a goal and its envelope.
LINE_LIMIT = 4 * MAX_MESSAGE_BYTES
ANSWER_SEC = 3
STDERR_BYTES = 4000

StrPath = str | os.PathLike[str]


async def _initialized(client: Client) -> Client:
    try:
        client.info = await client.request("initialize", {}, t.InitializeResult)
        # This finds the session's seq. Unreadable storage is each later call's own error.
        with contextlib.suppress(GoalError):
            await client.get()
    except BaseException as error:
        await client.close()
        if isinstance(error, GoalError):
            raise ConnectionLost(str(error)) from None
        raise
    return client


async def start(
    *,
    command: Sequence[str] = ("goalctl", "serve"),
    cwd: StrPath | None = None,
    env: Mapping[str, str] | None = None,
    on_dialog: DialogHandler | None = None,
) -> Client:
    """Starts Pi through `command`, to which the options of `goalctl serve` can be added."""
    pipe = asyncio.subprocess.PIPE
    try:
        process = await asyncio.create_subprocess_exec(
            *command, cwd=cwd, env=env, stdin=pipe, stdout=pipe, stderr=pipe, limit=LINE_LIMIT
        )
    except OSError as error:
        raise ConnectionLost(f"Could not start {command[0]}: {error}") from error
    assert process.stdin and process.stdout and process.stderr
    stdin, stdout = process.stdin, process.stdout
    last_words = asyncio.create_task(process.stderr.read())

    async def finish() -> str:
        # With its input closed it would still wait to answer a pending goal/wait.
        if process.returncode is None and not stdout.at_eof() and not stdin.is_closing():
            with contextlib.suppress(ProcessLookupError):
                process.terminate()
        stdin.close()
        code = await process.wait()
        said = (await last_words)[-STDERR_BYTES:].decode(errors="replace")
        return f"{command[0]} exited with code {code}. {said}".strip()

    return await _initialized(Client(stdout, stdin, on_dialog, finish))


async def _open(socket: StrPath, on_dialog: DialogHandler | None) -> Client:
    try:
        reader, writer = await asyncio.open_unix_connection(socket, limit=LINE_LIMIT)
    except OSError as error:
        raise ConnectionLost(f"Could not attach to {socket}: {error}") from error

    async def finish() -> str:
        writer.close()
        return "The connection to Pi is closed."

    return await _initialized(Client(reader, writer, on_dialog, finish))


async def _session_of(socket: Path) -> t.Session | None:
    with contextlib.suppress(ConnectionLost, TimeoutError):
        async with asyncio.timeout(ANSWER_SEC), await _open(socket, None) as client:
            return client.info["session"]
    return None


def _sockets(env: Mapping[str, str]) -> list[Path]:
    home = env.get("PI_GOALCTL_HOME") or Path(env.get("HOME") or Path.home(), ".pi", "goalctl")
    return sorted(Path(home, "sockets").glob("*.sock"))


def _nearest(sessions: dict[Path, t.Session | None], cwd: StrPath) -> Path:
    here = Path(cwd).resolve()
    folders = [here, *here.parents]
    # A Pi above the repository works on something else.
    top = next((index for index, folder in enumerate(folders) if (folder / ".git").exists()), 0)
    for folder in folders[: top + 1]:
        # A detached run's Pi may serve a socket of its own as well.
        found = {s["id"]: socket for socket, s in sessions.items() if s and Path(s["cwd"]).resolve() == folder}
        if len(found) > 1:
            choices = "\n".join(map(str, found.values()))
            raise ConnectionLost(f"Several Pis run in {folder}. Choose one by its socket:\n{choices}")
        if found:
            return found.popitem()[1]
    raise ConnectionLost(f"No Pi with a goal socket runs in {here}. Start one with `pi --goal-socket`.")


async def attach(
    socket: StrPath | None = None,
    *,
    cwd: StrPath = ".",
    env: Mapping[str, str] = os.environ,
    on_dialog: DialogHandler | None = None,
) -> Client:
    """Connects to `socket`, or to the one Pi that runs in `cwd` or nearest above it in its repository."""
    if socket is None:
        sockets = _sockets(env)
        socket = _nearest(dict(zip(sockets, await asyncio.gather(*map(_session_of, sockets)), strict=True)), cwd)
    return await _open(socket, on_dialog)
