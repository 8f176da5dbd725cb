"""`palace --help`, with the commands by job."""

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Start": ("enforce", "init", "install", "demo"),
    "Write and check rules": ("standards", "lint", "check", "try", "recipes", "trust", "search"),
    "When a rule is in the way": ("allow", "mute", "pause", "resume"),
    "Learn from your corrections": ("review", "learn"),
    "See what it does for you": ("report", "log", "audit"),
    "Share with a team": ("join", "share", "sync", "vault", "import", "export"),
    "Look after it": ("doctor", "backup", "restore", "warmup", "uninstall"),
}
# An agent or its client runs these, so the help leaves them out.
FOR_AGENTS = ("ack", "run", "serve", "headers")


class GroupedByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        room = formatter.width - width - len("    ")
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(room)) for name in names]
                )
