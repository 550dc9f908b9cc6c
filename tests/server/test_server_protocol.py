"""What no client library would send, as bytes."""

import json
import re

import pytest
from edited_models import TEXT


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


INITIALIZE = frame({"id": "start", "method": "initialize", "params": {"capabilities": {}}})
END = frame({"id": "end", "method": "shutdown"}) + frame({"method": "exit"})
AT = {"textDocument": {"uri": "file:///nowhere/m.onnxtxt"}, "position": {"line": 0, "character": 0}}


def hover(params):
    return frame({"id": 1, "method": "textDocument/hover", "params": params})


def exchange(project, *frames):
    """The exit code, and the id and error code of each answer."""
    result = project.run("server", input=b"".join(frames))
    assert result.err == ""
    messages = map(json.loads, re.split(r"Content-Length: \d+\r\n\r\n", result.out)[1:])
    return result.code, [(each["id"], each.get("error", {}).get("code")) for each in messages if "method" not in each]


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        (frame(b"{"), (None, -32700)),
        (frame(b'"\xff"'), (None, -32700)),
        pytest.param(frame(b"[" * 100_000 + b"]" * 100_000), (None, -32700), id="deep"),
        (b"Content-Length: -1\r\n\r\n{}", (None, -32700)),
        (b"Content-Length: 99999999999\r\n\r\n", (None, -32700)),
        (b"Content-Type: text\r\n\r\n", (None, -32700)),
        (frame(b"[]"), (None, -32600)),
        (frame({"id": 1}), (1, -32600)),
        (frame({"id": [], "method": "shutdown"}), (None, -32600)),
        (frame({"jsonrpc": "1.0", "id": 1, "method": "shutdown"}), (1, -32600)),
        (INITIALIZE, ("start", -32600)),
        (frame({"id": 1, "method": "textDocument/rename"}), (1, -32601)),
        (hover([]), (1, -32602)),
        (hover(AT | {"position": {"line": -1, "character": 0}}), (1, -32602)),
        (hover(AT | {"textDocument": {"uri": 7}}), (1, -32602)),
        (frame({"id": 1, "method": "workspace/executeCommand", "params": {"command": "rm"}}), (1, -32602)),
        (frame({"method": "textDocument/didChange", "params": AT}) + frame({"id": 1, "method": "x"}), (1, -32601)),
    ],
)
def test_a_malformed_message_gets_its_error_and_the_server_goes_on(project, sent, answer):
    assert exchange(project, INITIALIZE, sent, END) == (0, [("start", None), answer, ("end", None)])


def test_requests_keep_to_the_life_cycle(project):
    shutdown = frame({"id": "end", "method": "shutdown"})
    answers = [(1, -32002), ("start", None), ("end", None), (1, -32600)]
    assert exchange(project, hover(AT), INITIALIZE, shutdown, hover(AT)) == (0, answers)
    assert exchange(project, INITIALIZE, frame({"method": "exit"})) == (1, [("start", None)])
    assert exchange(project, INITIALIZE, b"Content-Length: 9\r\n\r\n{") == (1, [("start", None)])


def test_a_mistaken_option_is_refused(project):
    params = {"capabilities": {}, "initializationOptions": {"trusted": "no"}}
    assert exchange(project, frame({"id": 1, "method": "initialize", "params": params})) == (1, [(1, -32602)])


def test_a_cancelled_request_is_answered_once(project):
    document = AT["textDocument"] | {"version": 1, "text": TEXT}
    opened = frame({"method": "textDocument/didOpen", "params": {"textDocument": document}})
    cancel = frame({"method": "$/cancelRequest", "params": {"id": 1}})
    answers = [("start", None), (1, -32800), ("end", None)]
    assert exchange(project, INITIALIZE, opened, hover(AT), cancel, cancel, END) == (0, answers)
