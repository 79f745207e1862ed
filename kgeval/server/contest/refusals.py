"""Requests that the contest turns down. Only these errors are shown to a contestant: any other may quote gold."""

from kgeval.errors import KgevalError


class RefusalError(KgevalError):
    pass


class UnauthorisedError(RefusalError):
    pass


class NotFoundError(RefusalError):
    pass


class ConflictError(RefusalError):
    pass


class TooLargeError(RefusalError):
    pass


class MalformedError(RefusalError):
    pass


class InvalidError(RefusalError):
    pass


class UnavailableError(RefusalError):
    pass


class StoppingError(RefusalError):
    def __init__(self) -> None:
        super().__init__("The server is stopping", "Call again once it is back.")
