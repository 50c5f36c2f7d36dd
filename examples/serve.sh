goalctl serve <<'REQUESTS'
{"jsonrpc":"2.0","id":1,"method":"goal/create","params":{"objective":"Make the tests pass"}}
{"jsonrpc":"2.0","id":2,"method":"goal/wait"}
REQUESTS
