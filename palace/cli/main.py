"""The `palace` command. Exit codes: 0 fine, 1 findings, 2 wrong use or configuration."""

import io
import sys
import traceback
from typing import TYPE_CHECKING

import palace
from palace.errors import PalaceError

if TYPE_CHECKING:
    import typer


def _new_app() -> "typer.Typer":
    import typer

    from palace.cli.grouped_help import GroupedByJob

    return typer.Typer(
        help="Hold AI coding agents to the standards in your Obsidian vault.",
        cls=GroupedByJob,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )


def _app_for_serving() -> "typer.Typer":
    """A server lives long, and the other commands would cost it 5 MB."""
    from palace.cli.serving import serve

    app = _new_app()
    app.callback()(lambda: None)  # Without a callback, a sole command is run with no name.
    app.command()(serve)
    return app


def build_app() -> "typer.Typer":
    import typer

    from palace.cli import (
        agent_commands,
        auditing,
        backing_up,
        checking,
        clients,
        demo,
        doctor,
        enforcing,
        joining,
        learning,
        linting,
        reading,
        recipes,
        reporting,
        reviewing,
        rule_files,
        serving,
        sharing,
        standing,
        starting,
        trusting,
        trying,
        vaults,
        waiving,
    )

    app = _new_app()

    def show_version(asked: bool) -> None:
        if asked:
            typer.echo(f"palace {palace.__version__}")
            raise typer.Exit

    @app.callback(invoke_without_command=True)
    def options(
        context: typer.Context,
        _: bool = typer.Option(False, "--version", callback=show_version, is_eager=True, help="Print the version."),
    ) -> None:
        if not context.invoked_subcommand:
            standing.show_standing()

    for command in (
        *(starting.init, demo.demo, serving.serve, serving.headers, doctor.doctor, starting.warmup),
        *(joining.join, sharing.sync, sharing.share, backing_up.backup, backing_up.restore),
        *(reading.standards, reading.search, reporting.log, reporting.report),
        *(enforcing.enforce, trying.try_rules, auditing.audit, trusting.trust),
        *(checking.check, linting.lint, recipes.recipes, agent_commands.ack),
        *(clients.install, clients.uninstall),
        *(learning.learn, reviewing.review, waiving.allow, waiving.mute, waiving.pause, waiving.resume),
        *(rule_files.import_rules, rule_files.export),
    ):
        app.command(command.__name__.removesuffix("_rules"))(command)
    app.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})(agent_commands.run)
    app.add_typer(vaults.app, name="vault")
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app = _app_for_serving() if sys.argv[1:2] == ["serve"] else build_app()
        app(prog_name="palace", windows_expand_args=False)
    except PalaceError as error:
        from palace.cli.output import printable

        print(f"palace: {printable(error)}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"palace: {error}. Check the path, its permissions and the free space.", file=sys.stderr)
        sys.exit(2)
    except Exception:  # Python's own exit code, 1, would read as a finding and stop a commit.
        traceback.print_exc()
        print("palace: this is a bug in Palace. Please report it with the lines above.", file=sys.stderr)
        sys.exit(2)
