"""Print every published figure of accuracy."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from scorers import SCORERS, SETS, Score, items_in, pastes, rule_files


def scores(options: argparse.Namespace) -> Iterator[tuple[str, Score]]:
    for path in sorted(SETS.glob("*/*.jsonl")):
        name = f"{path.parent.name}/{path.stem}"
        if not name.startswith(options.only):
            continue
        if path.stem in SCORERS:
            yield name, SCORERS[path.stem](items_in(path))
        elif options.files:
            yield name, rule_files(items_in(path), options.files, options.notes)
        else:
            print(f"{name}: not scored. Give the folder of the rule files.")
    for folder in options.pastes:
        yield f"pastes/{folder.name}", pastes(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="?", type=Path, help="the real rule files, as OWNER__NAME/AGENTS.md")
    parser.add_argument("--notes", type=Path, help="score these notes (OWNER__NAME.md) in place of the bare files")
    parser.add_argument("--pastes", nargs="+", type=Path, default=(), help="folders of Markdown to paste into prompts")
    parser.add_argument("--only", default="", help="the start of a set's name, such as real/")
    parser.add_argument("--mistakes", action="store_true", help="also print each case that went wrong")
    options = parser.parse_args()
    for name, score in scores(options):
        for mistake in score.mistakes if options.mistakes else ():
            print(mistake)
        print(f"{name}: {score}", flush=True)


if __name__ == "__main__":
    main()
