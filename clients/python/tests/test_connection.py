"""What the connection makes of the messages that it is sent, with a test in the place of Pi."""

import asyncio
import json
import socket

from pi_goalctl import Client


async def connected(on_dialog=None):
    """A client, and the ways to send it messages and to read its next one."""
    ours, theirs = [await asyncio.open_connection(sock=end) for end in socket.socketpair()]

    async def finish():
        ours[1].close()
        theirs[1].close()
        return "Closed."

    def send(*messages):
        theirs[1].writelines(json.dumps(message).encode() + b"\n" for message in messages)

    async def read():
        return json.loads(await theirs[0].readline())

    return Client(*ours, on_dialog, finish), send, read


def activity(index):
    item = {"index": index, "at": "", "goalId": "g", "attempt": 1, "role": "main", "kind": "text", "id": "r"}
    return {"method": "goal/activity", "params": item}


def test_a_slow_reader_loses_only_activity_and_is_told():
    async def main():
        client, send, read = await connected()
        events = client.events()
        getting = asyncio.create_task(client.get())
        numbered = {"method": "goal/updated", "params": {"seq": 1, "goal": None}}
        unknown = {"method": "goal/future", "params": {}}
        send("A banner", numbered, unknown, *map(activity, range(1, 2501)), {"id": (await read())["id"], "result": {}})
        await getting
        await client.close()
        first, second, loss, *rest = [event async for event in events]
        assert (first, second, loss["params"]["kind"]) == (numbered, unknown, "lost")
        assert rest == [activity(index) for index in range(loss["params"]["count"] + 1, 2501)]
        assert len(rest) < 1000

    asyncio.run(main())


def test_a_failed_handler_declines_and_a_withdrawn_dialog_gets_no_answer():
    async def main():
        is_up, is_down = asyncio.Event(), asyncio.Event()

        async def on_dialog(dialog):
            if dialog["title"] == "Fail":
                raise RuntimeError("Broken")
            try:
                is_up.set()
                await asyncio.Future()
            finally:
                is_down.set()

        client, send, read = await connected(on_dialog)
        async with client:
            send({"id": "a", "method": "ui/dialog", "params": {"title": "Stay"}})
            await is_up.wait()
            send({"method": "$/cancelRequest", "params": {"id": "a"}})
            await is_down.wait()
            send({"id": "b", "method": "ui/dialog", "params": {"title": "Fail"}})
            assert await read() == {"jsonrpc": "2.0", "id": "b", "result": {"cancelled": True}}

    asyncio.run(main())


def test_a_cancelled_wait_is_taken_back():
    async def main():
        client, _, read = await connected()
        async with client:
            waiting = asyncio.create_task(client.wait())
            request = await read()
            waiting.cancel()
            assert await read() == {"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": request["id"]}}

    asyncio.run(main())
