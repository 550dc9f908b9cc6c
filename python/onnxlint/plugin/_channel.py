"""The plugin's end of the protocol."""

from __future__ import annotations

import json
import os
from _thread import RLock
from collections.abc import Iterable
from typing import Any, BinaryIO

Message = dict[str, Any]


class Channel:
    def __init__(self, incoming: BinaryIO) -> None:
        os.set_inheritable(incoming.fileno(), False)
        self._incoming = incoming
        self._outgoing = os.fdopen(incoming.fileno(), "wb", closefd=False)
        self._turn = RLock()  # A rule may use threads.

    def send(self, kind: str, payloads: Iterable[bytes] = (), /, **members: object) -> None:
        # JSON has no room for the lone surrogates that stand for bytes in file names.
        line = json.dumps({"type": kind, **members}, ensure_ascii=False).encode(errors="replace")
        with self._turn:
            self._outgoing.write(line + b"\n")
            self._outgoing.writelines(payloads)

    def receive(self) -> Message:
        self._outgoing.flush()
        line = self._incoming.readline()
        if not line.endswith(b"\n"):
            os._exit(0)  # The program has gone.
        message: Message = json.loads(line)
        return message

    def read(self, tensor: int) -> list[bytes] | None:
        with self._turn:
            self.send("read", tensor=tensor)
            chunks = []
            while (answer := self.receive())["type"] == "chunk":
                chunks.append(self._incoming.read(answer["size"]))
        return chunks if answer["type"] == "end" else None

    def measure(self, tensor: int) -> Message | None:
        with self._turn:
            self.send("measure", tensor=tensor)
            answer = self.receive()
        return answer if answer["type"] == "statistics" else None

    def ask(self, about: str, **members: object) -> Message:
        with self._turn:
            self.send("ask", about=about, **members)
            return self.receive()
