"""A report in SARIF 2.1.0, for code scanning."""

from urllib.parse import quote

import palace
from palace.decision.report import Broken, Report


def advice_on(broken: Broken) -> str:
    return f"{'The judge' if broken['judged'] else 'Fix'}: {broken['fix']}"


def _result(broken: Broken) -> dict[str, object]:
    # Code scanning wants a place for every result, so one about a message or a command gets its note's.
    place: dict[str, object] = {
        "artifactLocation": {"uri": quote(broken["file"] or broken["standard"], errors="replace")}
    }
    if broken["file"] and broken["line"]:
        place["region"] = {"startLine": broken["line"]}
    message = f"{broken['requirement']}\nFound: {broken['actual']}\n{advice_on(broken)}"
    return {
        "ruleId": broken["rule_id"],
        "level": broken["severity"],
        "message": {"text": message},
        "locations": [{"physicalLocation": place}],
    }


def sarif(report: Report) -> dict[str, object]:
    rules = {
        broken["rule_id"]: {
            "id": broken["rule_id"],
            "shortDescription": {"text": broken["requirement"]},
            "help": {"text": f"From {broken['vault']}:{broken['standard']}."},
        }
        for broken in report["violations"]
    }
    notifications = [
        {"level": "warning", "message": {"text": f"{problem['path']}: {problem['message']}".removeprefix(": ")}}
        for problem in report["problems"]
    ]
    run = {
        "tool": {"driver": {"name": "Palace", "version": palace.__version__, "rules": list(rules.values())}},
        "invocations": [{"executionSuccessful": report["complete"], "toolExecutionNotifications": notifications}],
        "results": list(map(_result, report["violations"])),
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
