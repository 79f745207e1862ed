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


class InvalidError(RefusalError):
    pass


class UnavailableError(RefusalError):
    pass
