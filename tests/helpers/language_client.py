"""An editor's side of `onnxlint server`, on pygls. Each message passes through lsprotocol's types, which check it."""

import asyncio
import contextlib
import time
from pathlib import Path
from urllib.parse import unquote, urlparse

from lsprotocol import converters, types
from pygls.lsp.client import LanguageClient

CONVERTER = converters.get_converter()
PATIENCE = 60
CAPABILITIES = {
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]}},
    "window": {"showDocument": {"support": True}},
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"resolveSupport": {"properties": ["edit"]}},
    },
}
EVERYWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 10**6, "character": 0}}


def path_of(uri):
    return Path(unquote(urlparse(uri).path))


def offset_in(text, position):
    lines = text.splitlines(keepends=True)
    line = "".join(lines[position["line"] : position["line"] + 1]).encode("utf-16-le")
    return len("".join(lines[: position["line"]]) + line[: 2 * position["character"]].decode("utf-16-le"))


def position_in(text, offset):
    *above, line = text[:offset].split("\n")
    return {"line": len(above), "character": len(line.encode("utf-16-le")) // 2}


class Editor:
    """Documents go by their path in the folder, or by their URI."""

    def __init__(self, project, *arguments, capabilities=CAPABILITIES, **options):
        self.folder = project.folder
        self.published, self.texts, self.versions = {}, {}, {}
        self.heard = []
        self.status = {"busy": True}
        self._faults = []
        self._loop = asyncio.new_event_loop()
        self._client = LanguageClient("tests", "1")
        self._client.report_server_error = lambda error, _source: self._faults.append(error)
        # lsprotocol takes any action that has a command for a bare command.
        self._client.protocol._converter.register_structure_hook(
            types.Command | types.CodeAction, lambda action, _: CONVERTER.structure(action, types.CodeAction)
        )
        self._listen()
        self._run(self._client.start_io(project.binary, "server", *arguments))
        start = {"processId": None, "rootUri": self.folder.as_uri(), "capabilities": capabilities}
        self.request("initialize", start | {"initializationOptions": {"status": True, **options}})
        self.notify("initialized", {})

    def _listen(self):
        @self._client.feature("textDocument/publishDiagnostics")
        def take_diagnostics(params):
            self.published[params.uri] = CONVERTER.unstructure(params)

        @self._client.feature("onnxlint/status")
        def take_status(params):
            self.status = params._asdict()

        def record(method, answer):
            self._client.feature(method)(lambda params: self.heard.append((method, params)) or answer)

        record("window/showDocument", types.ShowDocumentResult(success=True))
        for method in ("window/showMessage", "window/logMessage", "workspace/textDocumentContent/refresh"):
            record(method, None)

    def _run(self, work):
        async def run():
            return await asyncio.wait_for(work() if callable(work) else work, PATIENCE)

        result = self._loop.run_until_complete(run())
        assert self._faults == []
        return result

    def _typed(self, method, params):
        return None if params is None else CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2])

    def request(self, method, params=None):
        answer = self._run(lambda: self._client.protocol.send_request_async(method, self._typed(method, params)))
        return CONVERTER.unstructure(list(answer) if isinstance(answer, tuple) else answer)

    def notify(self, method, params=None):
        self._client.protocol.notify(method, self._typed(method, params))

    def quit(self):
        """Returns the exit code."""
        server = self._client._server
        with contextlib.closing(self._loop):
            try:
                self.request("shutdown")
                self.notify("exit")
                return self._run(server.wait())
            finally:
                if server.returncode is None:
                    server.kill()
                self._loop.run_until_complete(self._client.stop())

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, (self.published, self.status, self.heard)
            self._run(asyncio.sleep(0.005))
        return result

    def settled(self):
        self.until(lambda: not self.status["busy"])
        return self

    def uri(self, name):
        return name if ":/" in name else (self.folder / name).as_uri()

    def text(self, name):
        uri = self.uri(name)
        return self.texts[uri] if uri in self.texts else path_of(uri).read_bytes().decode()

    def covered(self, name, span):
        text = self.text(name)
        return text[offset_in(text, span["start"]) : offset_in(text, span["end"])]

    def open(self, name, text=None):
        uri = self.uri(name)
        self.texts[uri], self.versions[uri] = self.text(name) if text is None else text, 1
        document = {"uri": uri, "languageId": "", "version": 1, "text": self.texts[uri]}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def close(self, name):
        del self.texts[self.uri(name)]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def span(self, name, words):
        text = self.text(name)
        start = text.index(words)
        return {"start": position_in(text, start), "end": position_in(text, start + len(words))}

    def replace(self, name, old, new):
        self._edit(self.uri(name), self.span(name, old), new)

    def _edit(self, uri, span, new):
        text = self.texts[uri]
        self.texts[uri] = text[: offset_in(text, span["start"])] + new + text[offset_in(text, span["end"]) :]
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        changes = [{"range": span, "text": new}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def save(self, name):
        path_of(self.uri(name)).write_bytes(self.text(name).encode())
        self.notify("textDocument/didSave", {"textDocument": {"uri": self.uri(name)}})

    def diagnostics(self, name):
        return self.published.get(self.uri(name), {}).get("diagnostics", [])

    def rules(self, name):
        return [each.get("code") for each in self.diagnostics(name)]

    def linted(self, name):
        """The rule and the underlined text of each diagnostic, once they are those of the open document's version."""
        uri = self.uri(name)
        self.until(lambda: self.published.get(uri, {}).get("version") == self.versions[uri])
        return [(each.get("code"), self.covered(name, each["range"])) for each in self.diagnostics(name)]

    def files_with_findings(self):
        return sorted(path_of(uri).name for uri in self.published if self.diagnostics(uri))

    def ask(self, feature, name, words=None, **params):
        """A request about a document, at the start of `words`."""
        position = {"position": self.span(name, words)["start"]} if words else {}
        return self.request(f"textDocument/{feature}", {"textDocument": {"uri": self.uri(name)}, **position, **params})

    def actions(self, name, words, **context):
        span = self.span(name, words)
        return self.ask("codeAction", name, range=span, context={"diagnostics": [], **context})

    def take(self, name, words, title):
        """Takes the one action whose title starts so."""
        [action] = [each for each in self.actions(name, words) if each["title"].startswith(title)]
        if "data" in action:
            action = self.request("codeAction/resolve", action)
        for change in action.get("edit", {}).get("documentChanges", []):
            if change.get("kind") == "create":
                path_of(change["uri"]).touch(exist_ok=False)
                continue
            uri = change["textDocument"]["uri"]
            assert change["textDocument"]["version"] == self.versions.get(uri)
            if uri not in self.texts:
                self.open(uri)
            [edit] = change["edits"]
            self._edit(uri, edit["range"], edit["newText"])
        if "command" in action:
            self.request("workspace/executeCommand", {key: action["command"][key] for key in ("command", "arguments")})

    def shown(self):
        return self.until(lambda: [params for method, params in self.heard if method == "window/showDocument"])[-1]
