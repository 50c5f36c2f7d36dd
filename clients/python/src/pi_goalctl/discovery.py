"""Finding the Pis that serve a socket."""

import asyncio
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

from . import types as t
from .client import Client
from .connection import MAX_MESSAGE_BYTES, DialogHandler
from .errors import ConnectionLost, GoalError

# An answer carries a goal and its envelope.
LINE_LIMIT = 4 * MAX_MESSAGE_BYTES
ANSWER_SEC = 3

StrPath = str | os.PathLike[str]


class RunningPi(TypedDict):
    socket: str
    session: t.Session
    goal: t.Goal | None


async def open_socket(socket: StrPath, on_dialog: DialogHandler | None = None, activity: bool = False) -> Client:
    try:
        reader, writer = await asyncio.open_unix_connection(socket, limit=LINE_LIMIT)
    except OSError as error:
        raise ConnectionLost(f"Could not attach to {socket}: {error}") from error

    async def finish() -> str:
        writer.close()
        return "The connection to Pi is closed."

    return await Client(reader, writer, on_dialog, finish).initialize(activity)


async def _goal_of(client: Client) -> t.Goal | None:
    try:
        return (await client.get())["goal"]
    except GoalError:
        # A Pi whose storage cannot be read still runs.
        return None


async def _look(socket: Path) -> RunningPi | None:
    try:
        async with asyncio.timeout(ANSWER_SEC), await open_socket(socket) as client:
            return {"socket": str(socket), "session": client.info["session"], "goal": await _goal_of(client)}
    except (ConnectionLost, TimeoutError):
        return None


def _sockets(env: Mapping[str, str]) -> list[Path]:
    home = env.get("PI_GOALCTL_HOME") or Path(env.get("HOME") or Path.home(), ".pi", "goalctl")
    return sorted(Path(home, "sockets").glob("*.sock"))


async def running_pis(*, env: Mapping[str, str] = os.environ) -> list[RunningPi]:
    """Every Pi of this user that serves a socket and answers."""
    # A detached run's Pi may serve a socket of its own as well.
    by_session: dict[str, RunningPi] = {}
    for pi in await asyncio.gather(*map(_look, _sockets(env))):
        if pi:
            by_session.setdefault(pi["session"]["id"], pi)
    return list(by_session.values())


def nearest_socket(pis: list[RunningPi], cwd: StrPath) -> str:
    """That of the one Pi that runs in `cwd`, or nearest above it in its repository."""
    here = Path(cwd).resolve()
    folders = [here, *here.parents]
    # A Pi above the repository works on something else.
    top = next((index for index, folder in enumerate(folders) if (folder / ".git").exists()), 0)
    for folder in folders[: top + 1]:
        found = [pi["socket"] for pi in pis if Path(pi["session"]["cwd"]).resolve() == folder]
        if len(found) > 1:
            raise ConnectionLost(f"Several Pis run in {folder}. Choose one by its socket:\n" + "\n".join(found))
        if found:
            return found[0]
    raise ConnectionLost(f"No Pi with a goal socket runs in {here}. Start one with `pi --goal-socket`.")
