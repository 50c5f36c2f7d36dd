"""The ways to a controller."""

import asyncio
import contextlib
import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from typing import TypedDict, Unpack

from .client import Client
from .connection import DialogHandler
from .discovery import LINE_LIMIT, StrPath, nearest_socket, open_socket, running_pis
from .errors import ConnectionLost

SERVE = ("goalctl", "serve")
STDERR_BYTES = 4000


class StartOptions(TypedDict, total=False):
    command: Sequence[str]
    """Default: `goalctl serve`, to which its options can be added."""
    cwd: StrPath | None
    env: Mapping[str, str] | None
    background: bool
    """Join the folder's background Pi, and start it if there is none. It outlives this process."""
    activity: bool
    """Ask for `goal/activity`: what the agents and checks do, as they do it."""


class AttachOptions(TypedDict, total=False):
    cwd: StrPath
    env: Mapping[str, str]
    """Where HOME and PI_GOALCTL_HOME are read."""
    activity: bool


def _ending(program: str, code: int, stderr: bytes) -> str:
    return f"{program} exited with code {code}. {stderr[-STDERR_BYTES:].decode(errors='replace')}".strip()


async def _start_own(options: StartOptions, on_dialog: DialogHandler | None) -> Client:
    command, cwd, env = options.get("command", SERVE), options.get("cwd"), options.get("env")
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
        return _ending(command[0], await process.wait(), await last_words)

    client = Client(stdout, stdin, on_dialog, finish)
    client.pid = process.pid
    return await client.initialize(options.get("activity", False))


def _ask_goalctl(options: StartOptions) -> tuple[str, int]:
    """The background Pi's socket and process. goalctl sees to it that a folder gets only one."""
    command = [*options.get("command", SERVE)]
    command.insert(command.index("--") if "--" in command else len(command), "--background")
    try:
        # In a session of its own it finishes even if this process ends, so the next one finds the Pi that it began.
        done = subprocess.run(
            command,
            cwd=options.get("cwd"),
            env=options.get("env"),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            start_new_session=True,
        )
    except OSError as error:
        raise ConnectionLost(f"Could not start {command[0]}: {error}") from error
    if done.returncode != 0:
        raise ConnectionLost(_ending(command[0], done.returncode, done.stderr))
    pi = json.loads(done.stdout)
    return pi["socket"], pi["pid"]


async def _join_background(options: StartOptions, on_dialog: DialogHandler | None, tries: int = 2) -> Client:
    socket, pid = await asyncio.to_thread(_ask_goalctl, options)
    try:
        client = await open_socket(socket, on_dialog, options.get("activity", False))
    except ConnectionLost:
        if tries == 1:
            raise
        # It was just leaving.
        return await _join_background(options, on_dialog, tries - 1)
    client.pid = pid
    return client


async def start(*, on_dialog: DialogHandler | None = None, **options: Unpack[StartOptions]) -> Client:
    """Starts Pi and connects to it."""
    if unknown := options.keys() - StartOptions.__optional_keys__:
        raise TypeError(f"start() has no option {min(unknown)!r}")
    return await (_join_background(options, on_dialog) if options.get("background") else _start_own(options, on_dialog))


async def attach(
    socket: StrPath | None = None, *, on_dialog: DialogHandler | None = None, **options: Unpack[AttachOptions]
) -> Client:
    """Connects to `socket`, or to the one Pi that runs in `cwd` or nearest above it in its repository."""
    if unknown := options.keys() - AttachOptions.__optional_keys__:
        raise TypeError(f"attach() has no option {min(unknown)!r}")
    if socket is None:
        socket = nearest_socket(await running_pis(env=options.get("env", os.environ)), options.get("cwd", "."))
    return await open_socket(socket, on_dialog, options.get("activity", False))
