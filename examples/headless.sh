pi -p '/goal Make the tests pass --check "npm test" --cost 5' --goal-state-file goal-state.json
