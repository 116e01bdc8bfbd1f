from indexer.errors import UserError


class NotFoundError(UserError):
    pass


class BadQueryError(UserError):
    pass


class StaleCursorError(UserError):
    pass
