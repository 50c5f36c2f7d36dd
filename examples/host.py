import asyncio

from pi_goalctl import start


async def main() -> None:
    async with await start() as pi:  # runs `goalctl serve` in this folder
        goal = await pi.run(
            objective="Make the tests pass",
            criteria=[{"text": "The tests pass", "check": "npm test"}],
            limits={"costUsd": 5},
        )
        print(goal["status"])


asyncio.run(main())
