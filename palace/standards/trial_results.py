"""What a trial of checks came to."""

from palace.journal.records import Trial


def breaks_most_commits(trial: Trial) -> bool:
    return trial["commits"]["hit"] * 2 > trial["commits"]["tried"] >= 3


def in_words(trial: Trial) -> str:
    tallies = {"files": trial["files"], "commits": trial["commits"], "commands": trial["commands"]}
    parts = [f"{tally['hit']:,} of {tally['tried']:,} {name}" for name, tally in tallies.items() if tally["tried"]]
    if not parts:
        return "nothing here to try it on"
    sampled = f" (a sample of {trial['files']['sampled_from']:,} files)" if "sampled_from" in trial["files"] else ""
    missed = sum(tally.get("not_checked", 0) for tally in tallies.values())
    return f"hits {', '.join(parts)}{sampled}" + (f"; {missed:,} could not be checked" if missed else "")
