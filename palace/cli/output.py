"""Print results. Users' text is never read as markup, and colour needs a terminal."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from palace.dashboard import notes as dashboard
from palace.dashboard.ticked import has_a_tick
from palace.decision.waivers import PAUSED_HERE, Waivers
from palace.errors import Problem
from palace.project import find_project
from palace.standards.library import Library
from palace.standards.scope import Scope

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Accept what is offered, without asking.")]

_CELL_CHARACTERS = 64
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Without the control characters that could redraw a terminal."""
    return _CONTROL.sub("?", str(text))


def _wrapped(text: str) -> str:
    """A terminal would break a long line in the middle of a word."""
    width = shutil.get_terminal_size().columns
    return "\n".join(
        textwrap.fill(
            line,
            width,
            subsequent_indent=" " * (len(line) - len(line.lstrip())),
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in text.split("\n")
    )


def echo(text: object = "", colour: str | None = None, *, error: bool = False) -> None:
    shown = _wrapped(printable(text)) if (sys.stderr if error else sys.stdout).isatty() else printable(text)
    typer.secho(shown, fg=None if os.environ.get("NO_COLOR") else colour, err=error)


def show_json(value: Any) -> None:
    typer.echo(json.dumps(value, indent=2, ensure_ascii=False))


def _shortened(cell: str) -> str:
    """Both ends stay, since a path is known by its end."""
    half = _CELL_CHARACTERS // 2
    return cell if len(cell) <= _CELL_CHARACTERS else f"{cell[: half - 1]}…{cell[-half:]}"


def table(headers: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Only the last column may be long. `--json` has every value whole."""
    whole = ([" ".join(printable("" if cell is None else cell).split()) for cell in row] for row in rows)
    cells = [[*map(_shortened, row[:-1]), row[-1]] for row in whole]
    widths = [max(map(len, column)) for column in zip(headers, *cells, strict=True)]
    if sys.stdout.isatty():
        from rich import box
        from rich.console import Console
        from rich.table import Column, Table
        from rich.text import Text

        # Only long columns give way on a narrow screen, so that ids and figures stay on one line.
        columns = (
            Column(header, overflow="fold", no_wrap=width <= 14) for header, width in zip(headers, widths, strict=True)
        )
        grid = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
        for row in cells:
            grid.add_row(*map(Text, row))
        Console().print(grid)
        return
    for row in (headers, *cells):  # A pipe gets one line for each row, so that grep works.
        echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def as_rows(problems: Iterable[Problem]) -> list[dict[str, object]]:
    return [problem._asdict() for problem in problems]


def warn(problems: Iterable[Problem]) -> None:
    for problem in problems:
        echo(f"problem: {problem}", "yellow", error=True)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Call it with how much is done, and of how much. It shows on a terminal only."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def agrees(question: str, yes: bool, default: bool = True) -> bool:
    """Ask on a terminal. Elsewhere only --yes agrees."""
    return yes or (on_terminal() and typer.confirm(question, default=default))


def here(only_vault: str | None = None) -> tuple[Library, Scope]:
    library = Library(only_vault=only_vault)
    if has_a_tick(library.config):
        dashboard.keep_current(library)
    return library, Scope(library.rulebook, find_project(os.getcwd()))


def tell_of_a_pause(library: Library, scope: Scope) -> None:
    if Waivers(library.journal, scope).paused:
        echo(PAUSED_HERE, "yellow", error=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
