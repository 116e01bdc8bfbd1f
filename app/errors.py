from indexer.errors import UserError
from indexer.model.stages import Stage


class NotFoundError(UserError):
    def __init__(self, message: str, awaits: tuple[Stage, ...] | None = None) -> None:
        """`awaits` are the stages that could bring the thing: by default, all that the question
        depends on. While a first index lacks one, the thing only counts as not found yet.
        """
        super().__init__(message)
        self.awaits = awaits


class BadQueryError(UserError):
    def __init__(self, cause: str, position: int | None = None) -> None:
        """`position` counts the query's characters from 0."""
        super().__init__(cause if position is None else f"at character {position + 1}: {cause}")
        self.cause = cause
        self.position = position


class StaleCursorError(UserError):
    pass


class NotReadyError(UserError):
    pass


class ChangedFileError(UserError):
    pass


class NoRoomError(UserError):
    pass
