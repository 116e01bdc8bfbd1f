"""How far the index of each project is."""

from dataclasses import dataclass

from indexer.model.stages import Activity, Stage


@dataclass(frozen=True)
class ProjectStatus:
    name: str
    lacking: tuple[Stage, ...] = ()
    """The stages that the served index has not finished. Only a first index lacks any."""
    activity: Activity | None = None
    """It is None if no indexer is at work."""
    is_own: bool = False
    """The server itself keeps it up to date."""

    @property
    def is_complete(self) -> bool:
        return not self.lacking

    @property
    def pending(self) -> tuple[Stage, ...]:
        """The stages whose answers may still change."""
        under_way = self.activity.pending if self.activity else ()
        return tuple(each for each in Stage if each in self.lacking or each in under_way)
