"""Put one question to the user's agent, and validate the answer. Each use is recorded."""

import json
import os
import re
import shlex
import shutil
import tempfile
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from palace import supervised
from palace.agent.headless import CLIENTS, Headless, Printed
from palace.config import SettingsConfig
from palace.config_file import explain
from palace.errors import PalaceError
from palace.journal import events, slots, totals
from palace.journal.database import Journal
from palace.redact import excerpt, redact
from palace.supervised import Ended, ProgramToRun

JOB_VARIABLE = "PALACE_JOB"
_CHARACTERS_A_TOKEN = 4
_QUOTED_CHARACTERS = 200
_LIMITED_JOBS = {"judge", "lessons"}
_NO_LOGIN = re.compile(r"(?i)\b40[13]\b|not logged in|log ?in\b|authenticat|unauthori[sz]ed|api key|auth method")
_RATE_LIMIT = re.compile(r"(?i)\b429\b|rate.?limit|usage limit|quota|overloaded|too many requests")

AgentJob = Literal["checks", "judge", "lessons"]
Form = TypeVar("Form", bound=BaseModel)


class AgentFailed(PalaceError):
    """This question got no usable answer."""


class AgentUnavailable(AgentFailed):
    """Nor would another."""


class Spent(NamedTuple):
    questions: int = 0
    tokens: int = 0
    seconds: float = 0

    def in_words(self) -> str:
        questions = f"{self.questions:,} question{'' if self.questions == 1 else 's'}"
        return f"{questions}, about {self.tokens:,} tokens, {self.seconds:,.0f} s"


def tokens_in(text: str) -> int:
    """An estimate."""
    return len(text) // _CHARACTERS_A_TOKEN


def _client_in_use(journal: Journal, calling: str) -> str:
    """The one that calls, or whose command this is, or whose hooks ran last; or else any that is there."""
    running = [name for name, client in CLIENTS.items() if os.environ.get(client.session_variable)]
    names = [calling, *running, *reversed(slots.HOOK_RAN.all(journal)), *CLIENTS]
    return next((name for name in names if name in CLIENTS and shutil.which(CLIENTS[name].program)), "")


class UsersAgent:
    def __init__(self, journal: Journal, settings: SettingsConfig, project: str, calling: str = "") -> None:
        """`calling` is the client whose hook asks. Raises `AgentUnavailable` if there is no agent to start."""
        self._journal = journal
        self._settings = settings
        self._project = project
        self._uses: list[Spent] = []
        self._client: Headless | None = None
        chosen = settings["agent"]
        if isinstance(chosen, list):
            self._command = [os.path.expanduser(chosen[0]), *chosen[1:]]
            self.title = f"`{excerpt(shlex.join(chosen), _QUOTED_CHARACTERS)}`"
        elif name := _client_in_use(journal, calling) if chosen == "auto" else chosen:
            self._client = CLIENTS[name]
            self._command = [self._client.program]
            self.title = self._client.title
        else:
            raise AgentUnavailable(
                "No agent was found on PATH. Install Claude Code, Codex, Gemini CLI or Copilot CLI, "
                "or give a command in `settings.agent`."
            )
        if not (program := shutil.which(self._command[0])):
            raise AgentUnavailable(f"The agent {self._command[0]} was not found. Install it, or mend `settings.agent`.")
        self._command[0] = os.path.abspath(program)

    @property
    def terms(self) -> str:
        """To follow a verb. Palace cannot speak for the user's own command."""
        return ", on your login and with no tools" if self._client else ""

    @property
    def spent(self) -> Spent:
        return Spent(*map(sum, zip(Spent(), *self._uses, strict=True)))

    def ask(self, job: AgentJob, question: str, form: type[Form], is_wanted: Callable[[], bool] = lambda: True) -> Form:
        """Secrets in the question are masked. Raises `AgentFailed`."""
        self._refuse_past_the_daily_limit(job)
        question = redact(question)
        began = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="palace-agent-", ignore_cleanup_errors=True) as folder:
            ended = supervised.run(self._program(job, question, folder), self._settings["agent_seconds"], is_wanted)
        printed = self._client.read(ended.output) if self._client else Printed(ended.output)
        has_answered = ended.how == "exited" and not ended.code and not printed.failed
        estimate = tokens_in(question + printed.text) if has_answered else 0
        self._record(job, Spent(1, printed.tokens or estimate, time.monotonic() - began), not printed.tokens)
        if not has_answered:
            raise self._failure(ended, printed)
        return self._validated(printed.text, form)

    def _refuse_past_the_daily_limit(self, job: AgentJob) -> None:
        midnight = datetime.now().replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
        costs = totals.cost_by_job(self._journal, totals.Filter(since=midnight))
        limit = self._settings["daily_tokens"]
        if job in _LIMITED_JOBS and sum(costs[name].tokens for name in costs.keys() & _LIMITED_JOBS) >= limit:
            raise AgentUnavailable(
                f"Today's limit of {limit:,} tokens is reached. Wait for tomorrow, or raise `settings.daily_tokens`."
            )

    def _program(self, job: AgentJob, question: str, folder: str) -> ProgramToRun:
        program = ProgramToRun(self._command, folder, {JOB_VARIABLE: job}, question, merges_streams=False)
        if not self._client:
            return program
        start = self._client.start(folder)
        for name, text in start.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        model = ["--model", self._settings["agent_model"]] if self._settings["agent_model"] else []
        return program._replace(
            command=[*self._command, *start.arguments, *model], variables={**program.variables, **start.variables}
        )

    def _record(self, job: AgentJob, use: Spent, is_estimate: bool) -> None:
        self._uses.append(use)
        details = events.Details(project=self._project, job=job, tokens=use.tokens, seconds=round(use.seconds, 1))
        events.record(self._journal, "consulted", details | {"is_estimate": is_estimate})

    def _failure(self, ended: Ended, printed: Printed) -> AgentFailed:
        if ended.how == "ran out of time":
            return AgentUnavailable(
                f"{self.title} gave no answer within {self._settings['agent_seconds']} s. "
                "See that it works by itself, or raise `settings.agent_seconds`."
            )
        if ended.how == "was cancelled":
            return AgentUnavailable(f"The question to {self.title} was cancelled.")
        said = f"{printed.text}\n{ended.errors}".strip()
        quoted = excerpt(said[-_QUOTED_CHARACTERS:]) or "it said nothing"
        if _RATE_LIMIT.search(said):
            return AgentUnavailable(f"{self.title} has hit a rate limit ({quoted}). Try again later.")
        if _NO_LOGIN.search(said):
            way = f"Run `{self._client.logging_in}`" if self._client else "Log it in"
            return AgentUnavailable(f"{self.title} is not logged in ({quoted}). {way}, and try again.")
        return AgentFailed(f"{self.title} failed ({quoted}). See that it works by itself, and try again.")

    def _validated(self, text: str, form: type[Form]) -> Form:
        """Models often put the object in a code fence, or a sentence before it."""
        advice = "Try again, or choose a stronger model in `settings.agent_model`."
        if not (opening := re.search(r'\{\s*["}]', text)):
            raise AgentFailed(f"{self.title} answered in prose, not in JSON ({excerpt(text) or 'nothing'}). {advice}")
        try:
            return form.model_validate(json.JSONDecoder(strict=False).raw_decode(text, opening.start())[0])
        except ValidationError as error:
            raise AgentFailed(f"The answer of {self.title} has the wrong form ({explain(error)}). {advice}") from error
        except (ValueError, RecursionError) as error:
            raise AgentFailed(
                f"The answer of {self.title} was cut short, or is not JSON ({error}). {advice}"
            ) from error
