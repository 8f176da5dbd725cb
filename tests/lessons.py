"""Teach Palace something, and see what it proposes."""

KEY = "ghp_" + "a1B2" * 9


def teach(box, messages, prefix="c", **fields):
    return [
        box.hook("UserPromptSubmit", f"{prefix}{number}", prompt=text, **fields) for number, text in enumerate(messages)
    ][-1]


def proposals(box, signal=None):
    rows = box.cli("review", "--json").json["proposals"]
    return [row for row in rows if not signal or signal in {each["signal"] for each in row["sightings"]}]
