"""Drive pi-goalctl from asyncio: start Pi, or attach to one that runs. `pi_goalctl.blocking` needs no event loop."""

from .client import Client
from .connect import attach, start
from .connection import DialogHandler
from .discovery import RunningPi, running_pis
from .errors import ConnectionLost, GoalError
from .events import Event

# Not in __all__, or `import *` would hide the built-in.
list = running_pis

__all__ = ["Client", "ConnectionLost", "DialogHandler", "Event", "GoalError", "RunningPi", "attach", "start"]
