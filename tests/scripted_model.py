"""A model that follows a script, speaking Anthropic's, OpenAI's and Google's streaming protocols on loopback."""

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


@dataclass
class Refusal:
    status: int


def _anthropic_block(index, step):
    if isinstance(step, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    else:
        block = {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
    return [
        {"type": "content_block_start", "index": index, "content_block": block},
        {"type": "content_block_delta", "index": index, "delta": delta},
        {"type": "content_block_stop", "index": index},
    ]


def _anthropic(step, tokens):
    """A list of steps is calls made side by side."""
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {
        "id": f"msg_{next(_ids)}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": usage,
    }
    steps = step if isinstance(step, list) else [step]
    return [
        {"type": "message_start", "message": message},
        *(event for index, one in enumerate(steps) for event in _anthropic_block(index, one)),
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


def _chat(step, tokens):
    if isinstance(step, str):
        delta, finish = {"content": step}, "stop"
    else:
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        call = {"index": 0, "id": f"call_{next(_ids)}", "type": "function", "function": function}
        delta, finish = {"tool_calls": [call]}, "tool_calls"
    chunk = {"id": f"chat_{next(_ids)}", "object": "chat.completion.chunk", "model": "scripted", "created": 1}
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    return [
        chunk | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
        "[DONE]",
    ]


def _google(step, tokens):
    part = {"text": step} if isinstance(step, str) else {"functionCall": {"name": step[0], "args": step[1]}}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1}
    return [
        {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": usage,
        }
    ]


_PROTOCOLS = {"/messages": _anthropic, "/responses": _openai, "/chat/": _chat, "GenerateContent": _google}


def _framed(event):
    name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
    return f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n"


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
        key = next(key for key in ("messages", "input", "contents") if key in now)
        return json.dumps(now[key][len(earlier[key]) :], ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model, body = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        model.seen.append(body)
        step = model.steps.pop(0) if model.steps else "Done."
        if isinstance(step, Refusal):
            self.send_error(step.status)
            return
        step, tokens = (step.step, 10**6) if isinstance(step, FillsTheContext) else (step, 1)
        protocol = next(speak for sign, speak in _PROTOCOLS.items() if sign in self.path)
        events = protocol(step(body) if callable(step) else step, tokens)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(map(_framed, events)).encode())

    def log_message(self, *_):
        pass
