"""A model that follows a script, speaking Anthropic's and OpenAI's streaming protocols on loopback."""

import itertools
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_ids = itertools.count()


@dataclass
class FillsTheContext:
    """A step after which the client compacts."""

    step: tuple


def _anthropic(step, tokens):
    number, usage = next(_ids), {"input_tokens": tokens, "output_tokens": 1}
    if isinstance(step, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
    message = {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": usage,
    }
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn" if isinstance(step, str) else "tool_use"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def _openai(step, tokens):
    number = next(_ids)
    if isinstance(step, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    elif step[0].endswith("_agent"):
        call = {"namespace": "collaboration", "name": step[0], "arguments": json.dumps(step[1])}
        item = {"type": "function_call", "call_id": f"call_{number}", **call}
    else:
        item = {
            "type": "custom_tool_call",
            "name": "exec",
            "call_id": f"call_{number}",
            "input": f"text(await tools.{step[0]}({json.dumps(step[1])}))",
        }
    response = {
        "id": f"resp_{number}",
        "usage": {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1},
    }
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


class ScriptedModel(ThreadingHTTPServer):
    """A step is text, a (tool, input) pair, or a function from what the model has seen to one of those."""

    def __init__(self, steps):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.steps, self.seen = list(steps), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def news(self, number):
        """What request `number` added to the conversation."""
        earlier, now = (json.loads(self.seen[at]) for at in (number - 1, number))
        key = "messages" if "messages" in now else "input"
        return json.dumps(now[key][len(earlier[key]) :], ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model, body = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        model.seen.append(body)
        step = model.steps.pop(0) if model.steps else "Done."
        step, tokens = (step.step, 10**6) if isinstance(step, FillsTheContext) else (step, 1)
        events = (_anthropic if "/messages" in self.path else _openai)(step(body) if callable(step) else step, tokens)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode())

    def log_message(self, *_):
        pass
