"""Requests that the contest turns down. Only these errors are shown to a contestant: any other may quote gold."""

from kgeval.errors import KgevalError


class RefusalError(KgevalError):
    # The HTTP status of the reply.
    status: int


class MalformedError(RefusalError):
    status = 400


class UnauthorisedError(RefusalError):
    status = 401


class NotFoundError(RefusalError):
    status = 404


class ConflictError(RefusalError):
    status = 409


class AlreadyRunningError(ConflictError):
    def __init__(self, run_id: str) -> None:
        super().__init__("This model has a run under way", "Wait for it to finish.")
        self.run_id = run_id


class TooLargeError(RefusalError):
    status = 413


class InvalidError(RefusalError):
    status = 422


class UnavailableError(RefusalError):
    status = 503


class StoppingError(RefusalError):
    status = 503

    def __init__(self) -> None:
        super().__init__("The server is stopping", "Call again once it is back.")
