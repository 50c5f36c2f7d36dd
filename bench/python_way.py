"""Makes each call that it reads with the Python client, and prints what the benchmark needs of the result."""

import asyncio
import json
import sys

from pi_goalctl import attach


async def main() -> None:
    async with await attach() as pi:
        print("{}", flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            result = await pi.request(*json.loads(line), dict)
            print(json.dumps({"more": result.get("more", False)}), flush=True)


asyncio.run(main())
