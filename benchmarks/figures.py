"""Print a figure beside its baseline, and keep the names of those that miss their limit."""

missed: list[str] = []


def show(what: str, value: float, baseline: float, limit: float, unit: str = "ms") -> None:
    scale = 1000 if unit == "ms" else 1
    verdict = "ok" if value <= limit * baseline else "MISSED"
    if verdict != "ok":
        missed.append(what)
    figures = f"{value * scale:9.1f} / {baseline * scale:8.1f} {unit:<5}"
    print(f"{what:<54}{figures} {value / baseline:6.2f}x  (at most {limit:g}x) {verdict}", flush=True)
