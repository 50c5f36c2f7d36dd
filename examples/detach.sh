goalctl run "Make the tests pass" --check "npm test" --cost 5 --detach
goalctl list
goalctl watch
goalctl clear
