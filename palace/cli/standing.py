"""`palace` alone: how this project stands, and what to do next."""

import os

from palace.cli.output import count, echo, here
from palace.clients import claude_plugin
from palace.clients.install import installer
from palace.config_file import NotConfigured
from palace.dashboard.waiting import waiting_items
from palace.decision.waivers import Waivers
from palace.project import find_project
from palace.standards.in_place.finding import tracked_rule_files
from palace.standards.library import Library
from palace.standards.scope import Scope
from palace.sync.project_file import what_waits


def _connected(root: str) -> list[str]:
    installed = {place.client for place in installer.record()["places"] if place.project in (None, root)}
    return sorted(installed | ({"claude-code"} if claude_plugin.is_enabled(root or os.getcwd()) else set()))


def _next_steps(library: Library, scope: Scope) -> list[str]:
    steps = [what_waits(scope.project, library.config)]
    if Waivers(library.journal, scope).paused:
        steps.append("Palace is paused here. `palace resume` ends that.")
    if not set(_connected(scope.root)) - {"git"}:
        steps.append("`palace install` connects your agent.")
    if problems := scope.problems():
        steps.append(f"`palace lint` names {count(len(problems), 'problem')} in the notes.")
    if scope.project and not scope.checkout and tracked_rule_files(scope.root):
        steps.append("`palace enforce` turns this project's rule files into checks.")
    if waiting := waiting_items(library):
        steps.append(f"`palace review` has {count(len(waiting), 'item')} waiting for your yes.")
    return list(filter(None, steps)) or ["Nothing needs you. `palace report` shows what Palace has caught."]


def show_standing() -> None:
    try:
        library, scope = here()
    except NotConfigured:
        echo("Palace is not set up on this machine.")
        first_run = "`palace enforce`, in a project, sets Palace up and turns its rule files into checks."
        steps = [what_waits(find_project(os.getcwd()), None) or first_run, "`palace demo` shows it at work."]
    else:
        rules = [rule for standard in scope.standards for rule in standard.rules]
        checked = f"{sum(bool(rule.checks) for rule in rules):,} of {count(len(rules), 'rule')} checked"
        bound = f"{count(len(scope.standards), 'standard')}, with {checked}" if scope.enabled else "Palace is off here"
        echo(f"{scope.name or 'Outside any project'}: {bound}.")
        echo(f"Connected: {', '.join(_connected(scope.root)) or 'nothing'}.")
        steps = _next_steps(library, scope)
    echo("\nNext:\n" + "\n".join(f"  {step}" for step in steps))
    echo("\n`palace --help` lists the commands.")
