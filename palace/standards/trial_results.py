"""What a trial of checks came to."""

from palace.journal.records import Trial, TriedCheck

_SAMPLE_CHARACTERS = 100


def breaks_most_commits(trial: Trial) -> bool:
    return trial["commits"]["hit"] * 2 > trial["commits"]["tried"] >= 3


def was_tried(trial: Trial) -> bool:
    return bool(trial["files"]["tried"] or trial["commits"]["tried"] or trial["commands"]["tried"])


def in_words(trial: Trial) -> str:
    tallies = {"files": trial["files"], "commits": trial["commits"], "commands": trial["commands"]}
    parts = [f"{tally['hit']:,} of {tally['tried']:,} {name}" for name, tally in tallies.items() if tally["tried"]]
    if not was_tried(trial):
        return "nothing here to try it on"
    sampled = f" (a sample of {trial['files']['sampled_from']:,} files)" if "sampled_from" in trial["files"] else ""
    missed = sum(tally.get("not_checked", 0) for tally in tallies.values())
    return f"hits {', '.join(parts)}{sampled}" + (f"; {missed:,} could not be checked" if missed else "")


def lines_about(check: TriedCheck, samples: int) -> list[str]:
    """A check's reading, then its trial and some of its hits, indented."""
    trial = check["trial"]
    if not trial:
        return [f"check: {check['reading']}"]
    hits = [
        f"       {sample['where']}: {sample['actual'][:_SAMPLE_CHARACTERS]}" for sample in trial["samples"][:samples]
    ]
    return [f"check: {check['reading']}", f"trial: {in_words(trial)}", *hits]
