"""What one run of the hook leaves for another: that it has taken an event, and context that could not be given yet.

Both are small files, since a journal write before every command would spend the hook's time budget.
"""

import os
from contextlib import suppress

from palace import cache, files, folders
from palace.clients.event import HookEvent
from palace.conversation.reply import Reply


def _file(event: HookEvent, name: str) -> str:
    return folders.state("calls", f"{files.fingerprint(event.session)}-relay", name)


def another_install_has_it(event: HookEvent, arguments: list[str]) -> bool:
    """Where two installs fire for one event, the first to arrive answers."""
    if not event.moment:
        return False
    path = _file(event, files.fingerprint(event.kind, event.moment, event.agent_id, event.call_id, event.prompt))
    install = files.fingerprint(event.name, *arguments)
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(path, "x", encoding="utf-8") as claim:
            claim.write(install)
    except FileExistsError:
        return files.utf8_or_none(path) != install
    except OSError:
        pass  # To answer twice beats not answering.
    return False


def with_context_in_time(event: HookEvent, reply: Reply) -> Reply:
    """Some clients take no context before a call, so a warning waits there for the call's end."""
    path = _file(event, f"context-{files.fingerprint(event.call_id)}")
    if not event.takes_context and reply.context and not reply.refusal:
        cache.save(path, reply.context)
    elif event.kind == "after" and (waiting := cache.load(path)):
        with suppress(OSError):
            os.unlink(path)
        return reply._replace(context=[*waiting, *reply.context])
    return reply
