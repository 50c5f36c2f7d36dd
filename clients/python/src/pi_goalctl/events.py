"""Notifications, and the queue in which they wait for one reader."""

import asyncio
from collections import deque
from typing import Literal, TypedDict, cast

from . import types as t

MOST_QUEUED_ACTIVITY = 1000


class ProgressEvent(TypedDict):
    method: Literal["goal/progress"]
    params: t.GoalProgress


class SessionEvent(TypedDict):
    method: Literal["session/changed"]
    params: t.SessionChanged


class ActivityEvent(TypedDict):
    method: Literal["goal/activity"]
    params: t.Activity


Event = t.GoalEvent | t.WorkerEvent | ProgressEvent | SessionEvent | ActivityEvent


def seq_of(event: Event) -> int | None:
    """None for a notification that is not numbered, as one of a later version may be."""
    return cast(dict[str, int], event["params"]).get("seq")


class Inbox:
    """A reader that falls behind loses activity, and is told so. It loses nothing else."""

    def __init__(self) -> None:
        self._events: deque[Event] = deque()
        self._activity = 0
        self._has_news = asyncio.Event()
        self._is_over = False

    def put(self, event: Event) -> None:
        if event["method"] == "goal/activity":
            if self._activity >= MOST_QUEUED_ACTIVITY:
                self._drop_activity()
            self._activity += 1
        self._events.append(event)
        self._has_news.set()

    def end(self) -> None:
        self._is_over = True
        self._has_news.set()

    async def get(self) -> Event | None:
        """None once it has ended and is empty."""
        while not self._events:
            if self._is_over:
                return None
            self._has_news.clear()
            await self._has_news.wait()
        event = self._events.popleft()
        if event["method"] == "goal/activity":
            self._activity -= 1
        return event

    def _drop_activity(self) -> None:
        items = [event["params"] for event in self._events if event["method"] == "goal/activity"]
        last = items[-1]
        loss: t.Activity = {
            "index": last["index"],
            "at": last["at"],
            "goalId": last["goalId"],
            "attempt": last["attempt"],
            "role": "controller",
            "workerId": None,
            "kind": "lost",
            "id": f"lost-{last['index']}",
            "count": sum(item.get("count", 1) for item in items),
        }
        self._events = deque(event for event in self._events if event["method"] != "goal/activity")
        self._events.append({"method": "goal/activity", "params": loss})
        self._activity = 1
