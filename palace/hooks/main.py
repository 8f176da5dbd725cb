"""`palace-hook CLIENT`: a payload on stdin, the client's answer on stdout, and always exit code 0.

This runs before every action of every agent. Whatever it imports on the way to a pass is paid each time.
"""

import _thread
import gc
import json
import os
import sys
import time
from typing import Any

DEADLINE_SECONDS = 8
MAX_PAYLOAD_BYTES = 50_000_000

_answering = _thread.allocate_lock()


def _leave(output: str) -> None:
    with _answering:
        try:
            sys.stdout.write(output)
            sys.stdout.flush()
        finally:
            os._exit(0)  # Tearing the interpreter down takes longer than a whole check.


def _unchecked(why: str) -> str:
    return json.dumps({"systemMessage": f"{why}, so this was not checked. Run `palace doctor`."})


def _watch_the_clock() -> None:
    time.sleep(DEADLINE_SECONDS)
    _leave(_unchecked(f"Palace took over {DEADLINE_SECONDS} s"))


def _read_arguments(arguments: list[str], known: list[str]) -> tuple[str, str]:
    """The client, and a complaint. argparse would exit 2, which clients take for a refusal."""
    client, complaint, remaining = "", "", iter(arguments)
    for argument in remaining:
        if argument == "--env" and "=" in (pin := next(remaining, ""))[1:]:
            # The server was given the same variables, so the two share one configuration.
            name, _, value = pin.partition("=")
            os.environ[name] = value
        elif argument in known and not client:
            client = argument
        else:
            complaint = complaint or f"palace-hook does not know the argument {argument[:60]!r}"
    if not client:
        return known[0], complaint or f"palace-hook needs a client: {', '.join(known)}"
    return client, complaint


def _read_payload(data: bytes) -> dict[str, Any] | None:
    try:
        payload = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
        if b"\\ud" in data or b"\\uD" in data:  # Half of a surrogate pair fits in no path and no database.
            payload = json.loads(json.dumps(payload, ensure_ascii=False).encode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return None
    return payload if isinstance(payload, dict) else None


def output_for(arguments: list[str], data: bytes) -> str:
    from palace import clients
    from palace.conversation.state import Reply
    from palace.hooks import flow, relay

    installed_for, complaint = _read_arguments(arguments, clients.HOOKED)
    faults = [f"{complaint}. Run `palace install` again."] if complaint else []
    if (payload := _read_payload(data)) is None:
        payload = {}
        faults.append("palace-hook could not read the client's message, so nothing was checked.")
    client = clients.sender_of(payload, installed_for)
    event, reply = client.read(payload), Reply()
    reply.can_ask = event.can_ask
    if payload and event.kind == "unknown":
        faults.append(f"palace-hook does not know the event {event.name[:60]!r}. Upgrade Palace.")
    if event.kind not in ("unknown", "ignored") and not relay.another_install_has_it(event, arguments):
        faults += flow.handle(event, reply)
        relay.pass_on_context(event, reply)
    if faults:
        from palace.hooks.faults import not_yet_told

        reply.notices += [f"Palace: {fault}" for fault in not_yet_told(event.session, faults)]
    flow.fit(reply)
    answer = client.answer(event, reply)
    return json.dumps(answer) if answer or client.needs_an_answer else ""


def main() -> None:
    gc.disable()
    _thread.start_new_thread(_watch_the_clock, ())
    try:
        output = output_for(sys.argv[1:], sys.stdin.buffer.read(MAX_PAYLOAD_BYTES))
    except BaseException as error:  # Even a broken install must neither block the agent nor stay silent.
        output = _unchecked(f"Palace failed ({error!r:.200})")
    _leave(output)
