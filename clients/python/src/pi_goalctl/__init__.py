"""Drive pi-goalctl from asyncio: start Pi, or attach to one that runs."""

from .client import Client, ConnectionLost, DialogHandler, Event, GoalError
from .connect import attach, start

__all__ = ["Client", "ConnectionLost", "DialogHandler", "Event", "GoalError", "attach", "start"]
