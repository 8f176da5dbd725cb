"""A scripted stand-in for the user's agent, so that the demo spends no tokens."""

import json
import re
import sys

_CHECKS = {
    "Prices are whole cents": {
        "check": "syntax",
        "language": "python",
        "calls": "float",
        "fix": "Keep the price in cents, as an int.",
        "bad": "float(price)",
        "good": "int(price)",
    },
    "The release train deploys": {
        "check": "command",
        "forbid": "fly deploy",
        "bad": "fly deploy",
        "good": "fly status",
    },
}


def main() -> None:
    rules = re.findall(r"\[(\w{8})\] (.*)", sys.stdin.buffer.read().decode())
    entries = [
        {"rule_id": rule_id, "check": check}
        for rule_id, text in rules
        for opening, check in _CHECKS.items()
        if text.startswith(opening)
    ]
    print(json.dumps({"checks": entries}))


if __name__ == "__main__":
    main()
