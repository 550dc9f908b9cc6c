"""How a judge says that a model does not work."""


class RefusalError(Exception):
    """Its arguments are the stage that failed and the runtime's words."""
