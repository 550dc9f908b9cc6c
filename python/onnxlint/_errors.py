"""What the package raises when it has no report to give."""


class OnnxlintError(Exception):
    """The base of this package's exceptions. Raised itself when the program is missing or was killed."""

    __module__ = "onnxlint"


class UsageError(OnnxlintError, ValueError):
    """A bad option or configuration, a path that does not exist, or nothing to work on."""

    __module__ = "onnxlint"
