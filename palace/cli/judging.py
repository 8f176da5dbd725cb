"""The judge's part in `palace check`, `audit` and `enforce`."""

from functools import partial

import typer

from palace.agent.asking import AgentUnavailable, Spent, UsersAgent, tokens_in
from palace.audit.judged import JudgedAudit, sample_of
from palace.checks.diffs import tracked_files
from palace.checks.subjects import File, Subject
from palace.cli.config_edit import set_for_project
from palace.cli.output import count, echo, progress_bar
from palace.decision.report import Report
from palace.decision.waivers import Waivers
from palace.journal.database import Journal
from palace.journal.records import AuditReport
from palace.judging.hearing import Hearing
from palace.judging.question import about_work
from palace.judging.reporting import with_judgement
from palace.judging.rules import RulesToJudge
from palace.judging.work import WorkToJudge
from palace.standards.scope import Scope
from palace.transcripts.reading import Transcripts

WHAT_IS_SENT = "the rules, the request, the diff, the commands and the last message. Secrets are masked"
_QUESTIONS_A_CHANGE = 40
_RULE_CHARACTERS = 100
_FILES_LOOKED_AT = 200


def of_a_change(journal: Journal, scope: Scope, subjects: list[Subject], report: Report) -> Report:
    changed = [subject for subject in subjects if isinstance(subject, File) and subject.action != "stage"]
    hearing = Hearing(scope, Waivers(journal, scope), WorkToJudge(changed), _QUESTIONS_A_CHANGE)
    with progress_bar("The judge is reading the change"):
        judgement = hearing.hold(partial(UsersAgent, journal, scope.stored.config.settings, scope.name))
    if judgement.spent.questions:
        echo(f"The judge: {judgement.spent.in_words()}.", error=True)
    return with_judgement(report, judgement)


def of_past_turns(journal: Journal, scope: Scope, since: float, size: int, report: AuditReport) -> AuditReport:
    assert scope.project
    find_agent = partial(UsersAgent, journal, scope.stored.config.settings, scope.name)
    agent = find_agent()
    with progress_bar("Choosing turns") as progress:
        turns = sample_of(scope, Transcripts(scope.project, since), size, progress)
    audit = JudgedAudit(scope, Waivers(journal, scope), turns)
    tokens = sum(tokens_in(question) for hearing in audit.hearings for question in hearing.questions)
    terms = f"For each it is sent {WHAT_IS_SENT}. That is about {tokens:,} tokens in all."
    echo(f"{agent.title} judges {count(len(turns), 'past turn')}{agent.terms}. {terms}", error=True)
    with progress_bar("Judging") as progress:
        sample = audit.hold(find_agent, progress)
    return report | {"rules": report["rules"] + audit.rows(), "judge": sample}


def show_the_sample(report: AuditReport) -> None:
    sample = report["judge"]
    spent = Spent(sample["questions"], sample["tokens"], sample["seconds"]).in_words()
    echo(
        f"\nOf {count(sample['turns'], 'turn')}, the judge would have sent back {sample['sent_back']:,} ({spent}).",
        "cyan",
    )
    for row in (row for row in report["rules"] if row["judged"]):
        echo(f"  {row['rule_id']}  {row['broken']:,} of {row['applied']:,}  {row['requirement'][:_RULE_CHARACTERS]}")
        for found in row["samples"]:
            echo(f"{'':12}{found['where']}: {found['actual']}\n{'':14}{found['why']}")
    for why in sample["not_judged"]:
        echo(f"Not judged: {why}", "yellow", error=True)


def switch(scope: Scope, is_on: bool) -> None:
    set_for_project(scope.name, "judge", is_on)
    undoing = "--no-judge" if is_on else "--judge"
    echo(f"The judge is {'on' if is_on else 'off'} in {scope.name}. `palace enforce {undoing}` undoes that.")


def offer(journal: Journal, scope: Scope, may_ask: bool) -> None:
    """Unless the user has answered before. Only an answer on a terminal switches it on."""
    settings = scope.stored.config.settings
    rules = RulesToJudge(scope, Waivers(journal, scope)).about(tracked_files(scope.root)[:_FILES_LOOKED_AT])
    if scope.is_judged or scope.judge_setting is not None or not rules:
        return
    try:
        agent = UsersAgent(journal, settings, scope.name)
    except AgentUnavailable:
        return
    tokens = tokens_in(about_work(rules, WorkToJudge([]), []))
    echo(
        f"\nNo program can check {count(len(rules), 'rule')}. {agent.title} can judge each turn that changes files"
        f"{agent.terms}. It is sent {WHAT_IS_SENT}.\nThat is about {tokens:,} "
        f"tokens a turn beside the diff, and at most {settings['daily_tokens']:,} a day. "
        "`palace audit --judge` tries it on past turns."
    )
    if may_ask:
        switch(scope, typer.confirm("Have each turn judged?", default=False))
    else:
        echo("To switch it on: palace enforce --judge")
