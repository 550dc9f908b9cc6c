"""How a judge says that a model was not seen to work."""


class RefusalError(Exception):
    """Its arguments are the stage and the words of an `Outcome`."""
