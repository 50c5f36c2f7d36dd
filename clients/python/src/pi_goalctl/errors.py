from . import types as t


class GoalError(Exception):
    """A refusal. `name` is the contract's, such as "no_goal", and None for JSON-RPC's own errors."""

    def __init__(self, error: t.RpcError) -> None:
        super().__init__(error["message"])
        self.code = error["code"]
        self.name = error.get("data", {}).get("code")
        self.issues = error.get("data", {}).get("issues", [])


class ConnectionLost(ConnectionError):
    """Pi could not be reached, or has gone."""
