"""Have the judge read a sample of a project's past turns, so that the user sees its worth and its cost."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from palace import files
from palace.agent.asking import UsersAgent
from palace.audit.replaying import Replay
from palace.checks.subjects import File
from palace.decision.waivers import Waivers
from palace.journal.records import AuditedRule, AuditSample, JudgedSample
from palace.judging.hearing import Hearing, Judgement
from palace.judging.work import RanCommand, WorkToJudge
from palace.progress import Progress
from palace.redact import excerpt
from palace.standards.judgement import naming
from palace.standards.scope import Scope
from palace.tracking.turn_notes import COMMAND_CHARACTERS
from palace.transcripts.reading import Transcripts
from palace.transcripts.steps import Step

_QUESTIONS_A_TURN = 4
_SAMPLES = 3


class PastTurn(NamedTuple):
    conversation: str
    at: float
    work: WorkToJudge


def _add(changed: list[File], file: File) -> None:
    """An edit that goes on from an earlier one joins it. A client may record only the piece that was replaced."""
    earlier = next((one for one in reversed(changed) if one.path == file.path), None)
    if earlier and earlier.text is not None and file.before and file.before in earlier.text:
        earlier.text = earlier.text.replace(file.before, file.text or "", 1)
    else:
        changed.append(file)


def _turns_in(scope: Scope, steps: Iterator[Step]) -> Iterator[PastTurn]:
    """Those that changed files. One that was cut short goes on in the next."""
    replay = Replay(scope)
    requests: list[str] = []
    changed: list[File] = []
    commands: list[RanCommand] = []
    earlier: set[str] = set()
    last_message = ""
    for step in steps:
        if step.kind == "prompt":
            requests = [*requests, step.text] if changed else [step.text]
        elif step.kind == "reply":
            last_message = step.text
        elif step.kind == "call" and step.status != "declined":
            step = replay.moved_here(step)
            commands += [RanCommand(excerpt(step.line, COMMAND_CHARACTERS), step.status)] if step.line else []
            for file in replay.edited_by(step) if step.status != "failed" else ():
                _add(changed, file)
        elif step.kind == "stop":
            paths = {file.path for file in changed}
            if changed:
                work = WorkToJudge(changed, "\n\n".join(requests), commands, last_message, sorted(earlier - paths))
                yield PastTurn(step.session, step.at, work)
            earlier |= paths
            changed, commands = [], []


def sample_of(scope: Scope, transcripts: Transcripts, size: int, progress: Progress) -> list[PastTurn]:
    """The same turns each time, spread evenly over the history."""

    def all_turns() -> Iterator[PastTurn]:
        seen = set()  # A forked conversation repeats the turns of the first.
        for done, steps in enumerate(transcripts, 1):
            for turn in _turns_in(scope, steps):
                if (identity := _identity(turn)) not in seen:
                    seen.add(identity)
                    yield turn
            progress(done, len(transcripts))

    return heapq.nsmallest(size, all_turns(), key=_identity)


def _identity(turn: PastTurn) -> str:
    return files.fingerprint(turn.at, turn.work.request, turn.work.last_message)


class JudgedAudit:
    def __init__(self, scope: Scope, waivers: Waivers, turns: list[PastTurn]) -> None:
        self._turns = turns
        self.hearings = [Hearing(scope, waivers, turn.work, _QUESTIONS_A_TURN) for turn in turns]
        self.judgements: list[Judgement] = []

    def hold(self, find_agent: Callable[[], UsersAgent], progress: Progress) -> JudgedSample:
        """It ends early if the agent turns out to be unavailable."""
        for done, hearing in enumerate(self.hearings, 1):
            self.judgements.append(hearing.hold(find_agent))
            progress(done, len(self.hearings))
            if self.judgements[-1].is_unavailable:
                break
        return JudgedSample(
            turns=sum(bool(judgement.heard) for judgement in self.judgements),
            sent_back=sum(any(found.sends_back for found in judgement.findings) for judgement in self.judgements),
            questions=sum(judgement.spent.questions for judgement in self.judgements),
            tokens=sum(judgement.spent.tokens for judgement in self.judgements),
            seconds=round(sum(judgement.spent.seconds for judgement in self.judgements), 1),
            not_judged=list(dict.fromkeys(why for judgement in self.judgements for why in judgement.left_out)),
        )

    def rows(self) -> list[AuditedRule]:
        """For the rules that had a finding."""
        applied: Counter[tuple[str, str]] = Counter()
        samples: dict[tuple[str, str], list[AuditSample]] = defaultdict(list)
        named = {}
        for turn, judgement in zip(self._turns, self.judgements, strict=False):
            applied.update({(asked.standard.key, asked.rule.id) for asked in judgement.heard})
            for found in judgement.findings:
                key = found.standard.key, found.rule.id
                named[key] = naming(found.standard, found.rule)
                where = found.location or "the end of a turn"
                samples[key].append(
                    AuditSample(conversation=turn.conversation, where=where, actual=found.quote, why=found.why)
                )
        return [
            AuditedRule(
                **named[key], applied=applied[key], broken=len(own), samples=own[:_SAMPLES], weeks={}, judged=True
            )
            for key, own in sorted(samples.items(), key=lambda pair: -len(pair[1]))
        ]
