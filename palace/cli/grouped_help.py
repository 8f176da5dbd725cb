"""`palace --help`, with the commands by job."""

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Start": {
        "enforce": "Turn this project's rule files into checks.",
        "init": "Create a starter vault, or register yours.",
        "install": "Connect an agent, or git.",
        "demo": "See it all work, in a temporary folder.",
    },
    "Write and check rules": {
        "standards": "List the standards that apply here.",
        "lint": "Show how rules are read, and what is wrong.",
        "check": "Check files, a command or a change.",
        "try": "Show what each check would hit in this project.",
        "recipes": "List the ready-made checks.",
        "trust": "Let Palace itself run a gate's command.",
        "search": "Search the notes.",
    },
    "When a rule is in the way": {
        "allow": "Let a refused action through, once.",
        "mute": "Silence one rule's check.",
        "pause": "Stop delivering and checking here.",
        "resume": "End a pause.",
    },
    "Learn from your corrections": {
        "review": "Go through what waits for your yes.",
        "learn": "Draw lessons from past conversations.",
    },
    "See what it does for you": {
        "report": "Show which rules earn their place.",
        "log": "Show what was delivered, blocked and waived.",
        "audit": "Hold past conversations to today's rules.",
    },
    "Share with a team": {
        "join": "Take on the vaults that this project names.",
        "share": "Offer one of your notes to the team.",
        "sync": "Exchange changes with the team.",
        "vault": "Add, list, pin and remove vaults.",
        "import": "Turn other tools' rule files into notes.",
        "export": "Write standards into other tools' rule files.",
    },
    "Look after it": {
        "doctor": "Try the whole set-up, and name each fault.",
        "backup": "Archive the config, the journal and Palace's notes.",
        "restore": "Bring back what a backup holds.",
        "warmup": "Fetch the model for search by meaning.",
        "uninstall": "Take Palace out of a client again.",
    },
}
# An agent or its client runs these, so the help leaves them out.
FOR_AGENTS = ("ack", "run", "serve", "headers")


class GroupedByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])
