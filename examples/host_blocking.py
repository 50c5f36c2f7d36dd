from pi_goalctl.blocking import start

with start(activity=True) as pi:
    events = pi.events()
    pi.create(objective="Make the tests pass", criteria=[{"text": "The tests pass", "check": "npm test"}])
    for event in events:
        if event["method"] == "goal/activity" and event["params"]["kind"] == "tool_start":
            print(event["params"]["text"])
        if event["method"] == "goal/updated" and (goal := event["params"]["goal"]) and goal["status"] != "active":
            print(goal["status"])
            break
