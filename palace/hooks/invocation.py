"""One run of `palace-hook`: read its arguments and its payload, and word the reply for the client."""

import json
import os
from functools import partial

from palace import clients, crash_log
from palace.clients.base import BESIDE_SERVER, GATES_FOLLOW, ONLY_GATES
from palace.clients.event import Answerer, GateRole, Payload, read_json
from palace.conversation.reply import GO_ON, Reply
from palace.hooks import answering, relay
from palace.standards.loading import load_rulebook

_QUOTED_CHARACTERS = 60
_ERROR_CHARACTERS = 200
_GATE_ROLES: dict[str, GateRole] = {GATES_FOLLOW: "leaves", ONLY_GATES: "follows"}


class Invocation:
    def __init__(self, arguments: list[str]) -> None:
        """It takes any arguments. argparse would exit with 2, which clients take for a refusal."""
        self._arguments = arguments
        self._answerer: Answerer = "alone"
        self._gate_role: GateRole = "runs"
        self._faults: list[str] = []
        self.wakes = False  # Whether the output is to wake the agent.
        self._installed_for = self._read_arguments()
        self._client = clients.sender_of({}, self._installed_for)
        self._event = self._client.read({})

    def _read_arguments(self) -> str:
        """Apply the options, and return the client's name."""
        client = ""
        remaining = iter(self._arguments)
        for argument in remaining:
            if argument == "--env" and "=" in (pin := next(remaining, ""))[1:]:
                # The server was given the same variables, so the two share one configuration.
                name, _, value = pin.partition("=")
                os.environ[name] = value
            elif argument == BESIDE_SERVER:
                self._answerer = "beside server"
            elif argument in _GATE_ROLES:
                self._gate_role = _GATE_ROLES[argument]
            elif argument in clients.HOOKED and not client:
                client = argument
            else:
                self._complain(f"does not know the argument {argument[:_QUOTED_CHARACTERS]!r}")
        if not client:
            self._complain(f"needs a client: {', '.join(clients.HOOKED)}")
        return client or clients.HOOKED[0]

    def _complain(self, complaint: str) -> None:
        self._faults = self._faults or [f"palace-hook {complaint}. Run `palace install` again."]

    def output_for(self, data: bytes) -> str:
        try:
            return self._worded(self._reply_to(data))
        except Exception as error:
            crash_log.add(error)
            return self.giving_up(f"Palace failed ({error!r:.{_ERROR_CHARACTERS}})")

    def giving_up(self, why: str) -> str:
        """The output that lets the action through, and says so in a field that this client shows."""
        return self._worded(answering.giving_up(why))

    def _reply_to(self, data: bytes) -> Reply:
        payload = _read_payload(data)
        if payload is None:
            self._faults.append("palace-hook could not read the client's message, so nothing was checked.")
        self._client = clients.sender_of(payload or {}, self._installed_for)
        self._event = event = self._client.read(payload or {})
        event.answerer = self._answerer
        if self._client.can_wake:
            event.gate_role = self._gate_role
        elif self._gate_role == "follows":  # This client has borrowed another's hooks, and the first runs the gates.
            event.kind = "ignored"
        if payload and event.kind == "unknown":
            name = event.name[:_QUOTED_CHARACTERS]
            self._faults.append(f"palace-hook does not know the event {name!r}. Upgrade Palace.")
        reply = GO_ON
        if event.kind not in ("unknown", "ignored") and not relay.another_install_has_it(event, self._arguments):
            load = partial(load_rulebook, looks_at_every_note=event.kind == "start")
            reply = relay.with_context_in_time(event, answering.reply_to(event, load))
        return answering.with_faults(event, reply, self._faults)

    def _worded(self, reply: Reply) -> str:
        self.wakes = bool(reply.send_back) and self._event.gate_role == "follows"
        if self.wakes:
            return reply.send_back
        answer = self._client.answer(self._event, reply)
        return json.dumps(answer) if answer or self._client.needs_an_answer else ""


def _read_payload(data: bytes) -> Payload | None:
    try:
        payload = read_json(data.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return payload if isinstance(payload, dict) else None
