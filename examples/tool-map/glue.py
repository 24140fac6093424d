"""What map.yaml cannot say: here, two arguments that make one."""


def notify(arguments, call):
    urgency = arguments.get("urgency", "high")
    return call("escalate", {"reason": f"[{urgency}] {arguments.get('text', '')}"})
