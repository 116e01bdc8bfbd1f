class UserError(Exception):
    """Something that the user can put right. The message is one line that says what."""


class DamagedIndexError(UserError):
    def __init__(self, cause: object, path: object = "the index") -> None:
        super().__init__(f"{path} is damaged ({cause}): write it again with `llxr index`")
        self.reason, self._path = cause, path

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self.reason), str(self._path))


class NoTemporaryFolderError(UserError):
    """Every folder that could hold temporary files is full, or cannot be written."""
