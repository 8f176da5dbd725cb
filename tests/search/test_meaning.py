"""With the real model, which `palace warmup` downloads."""

import socket

import pytest
from box import eventually

pytest.importorskip("onnxruntime")


def test_a_paraphrase_is_found_only_by_meaning(box):
    box.standard("Brevity", "- Keep replies brief.", "recommended")
    box.note("Gardening.md", "Tomatoes need sun.")
    for session, text in enumerate(
        (
            "Never store passwords in plain text.",
            "Do not ever keep passwords unencrypted.",
            "tabs, not spaces",
            "spaces, not tabs",
        )
    ):
        box.say(text, str(session))
    query = "concise answers"
    assert box.cli("search", query, "--json").json["results"] == []
    assert len(box.cli("review", "--json").json["proposals"]) == 4
    warmed = box.cli("warmup", code=None)
    if warmed.code and not _resolves("huggingface.co"):
        pytest.skip("the model's hub cannot be reached")
    assert warmed.code == 0, warmed.err
    assert [each["path"] for each in box.cli("search", query, "--json").json["results"]] == ["Brevity.md"]
    assert [len(each["sightings"]) for each in box.cli("review", "--json").json["proposals"]] == [2, 1, 1]
    with box.server() as server:
        assert server("capture", rule="Give concise responses.")["similar"][0]["path"] == "Brevity.md"
        box.note("Cars.md", "The automobile needs new tyres.")
        eventually(lambda: server.found("vehicle wheels") == ["Cars.md"], 60)


def _resolves(host):
    try:
        return bool(socket.getaddrinfo(host, 443))
    except OSError:
        return False
