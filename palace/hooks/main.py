"""`palace-hook CLIENT`: a payload on stdin, the client's answer on stdout, and exit code 0.

Only the hook that runs gates in the background answers otherwise: on stderr, with 2, to wake the agent.

This runs before every action of most agents, so whatever it imports on the way to a pass is paid each time.
Palace's own modules are imported inside `main`, where even a broken install is caught.
"""

import _thread
import gc
import json
import os
import sys

MAX_PAYLOAD_BYTES = 50_000_000
_ERROR_CHARACTERS = 200
_WAKE_THE_AGENT = 2

_answering = _thread.allocate_lock()


def _leave(output: str, wakes: bool = False) -> None:
    stream = sys.stderr if wakes else sys.stdout
    with _answering:
        try:
            stream.buffer.write(output.encode(errors="replace"))
            stream.flush()
        finally:
            os._exit(_WAKE_THE_AGENT if wakes else 0)  # Tearing the interpreter down takes longer than a whole check.


def _answer_within_the_deadline() -> None:
    from palace.hooks import deadline
    from palace.hooks.invocation import Invocation

    invocation = Invocation(sys.argv[1:])

    def watch_the_clock() -> None:
        seconds = deadline.wait_out()
        _leave(invocation.giving_up(f"Palace took over {seconds:g} s"))

    _thread.start_new_thread(watch_the_clock, ())
    output = invocation.output_for(sys.stdin.buffer.read(MAX_PAYLOAD_BYTES))
    _leave(output, invocation.wakes)


def _word_of_a_broken_install(error: BaseException) -> str:
    """With none of Palace's modules to word it. Some clients read other keys than the rest."""
    notice = f"Palace failed ({error!r:.{_ERROR_CHARACTERS}}), so this was not checked. Run `palace doctor`."
    if "copilot" in sys.argv:
        return json.dumps({"additionalContext": f"Tell the user: {notice}"})
    if "opencode" in sys.argv:
        return json.dumps({"notice": notice})
    return json.dumps({"user_message" if "cursor" in sys.argv else "systemMessage": notice})


def main() -> None:
    gc.disable()
    try:
        _answer_within_the_deadline()
    except BaseException as error:
        _leave(_word_of_a_broken_install(error))
