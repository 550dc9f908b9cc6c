"""Answers the program's requests with a plugin's rules."""

from __future__ import annotations

import faulthandler
import gc
import os
from typing import BinaryIO

from onnxlint.plugin._channel import Channel, Message
from onnxlint.plugin._context import Context
from onnxlint.plugin._failure import describe
from onnxlint.plugin._load import LoadError, load_plugin
from onnxlint.plugin._model import Model
from onnxlint.plugin._operators import Call, declared
from onnxlint.plugin._rules import Rule, registered

PROTOCOL = 1


def serve(location: str, incoming: BinaryIO) -> None:
    faulthandler.enable()
    if os.environ.get("PYTHONSAFEPATH") == "onnxlint":
        del os.environ["PYTHONSAFEPATH"]  # It was meant for this process alone.
    channel = Channel(incoming)
    channel.receive()
    try:
        load_plugin(location)
        operators = [operator.description for operator in declared]
        channel.send("rules", protocol=PROTOCOL, rules=[rule.description for rule in registered], operators=operators)
    except BaseException as error:
        _send_error(channel, error, frames=1)

    rules = {rule.description["id"]: rule for rule in registered}
    model = None
    while True:
        # Looking for cycles among the many new objects of a large graph would take longer than making them.
        gc.disable()
        request = channel.receive()
        if request["type"] == "model":
            if model:
                model._tables.is_current = False
            model = Model(request, channel)
        gc.enable()
        if request["type"] == "check" and model:
            _check(rules, request, model, channel)
        if request["type"] == "infer":
            _infer(request, channel)


def _infer(request: Message, channel: Channel) -> None:
    try:
        channel.send("shapes", steps=declared[request["operator"]].steps_for(Call(request)))
    except BaseException as error:
        _send_error(channel, error, frames=1)


def _check(rules: dict[str, Rule], request: Message, model: Model, channel: Channel) -> None:
    subject: object = model
    try:
        rule = rules[request["rule"]]
        options = {
            rule.parameters[name]: tuple(value) if isinstance(value, list) else value
            for name, value in request["options"].items()
        }
        context = Context(model, request.get("fixes"))
        for subject in rule.subjects(model, request):
            # A rule that yields or returns its findings would otherwise pass every model.
            if (result := rule.check(subject, context, **options)) is not None:
                raise TypeError(f"the rule returned a {type(result).__name__}; it should call `context.report`")
        channel.send("done")
    except BaseException as error:
        _send_error(channel, error, frames=5, notes=() if subject is model else (f"it was checking {subject}",))


def _send_error(channel: Channel, error: BaseException, frames: int, notes: tuple[str, ...] = ()) -> None:
    """Tell of the error, and of the last few `frames` of the plugin's own code."""
    if isinstance(error, LoadError):
        channel.send("error", message=str(error))
        return
    message, places = describe(error, frames)
    channel.send("error", message=message, notes=[*places, *notes])
