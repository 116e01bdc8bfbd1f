"""What a click on each name of a document leads to."""

from collections.abc import Collection

from app.queries.symbols.machine_records import is_record_name, records_for
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.code import Action, Destination
from indexer.caching import cached
from indexer.model.records import Kind, Linkage, Resolution, Role
from indexer.store.site_pages import Site
from indexer.store.uses import namesake_key

_CHOOSE, _SEARCH = Destination(Action.CHOOSE), Destination(Action.SEARCH)


class Destinations:
    """It answers for the given targets, with a fixed number of queries to the index."""

    def __init__(self, project: Project, document: Document, targets: Collection[int]) -> None:
        self._project = project
        self._document = document
        self._targets = targets
        self._file_id = project.file_id(document.file)
        document.load_sites(targets)

    def of(self, target: int, role: int, offset: int) -> Destination | None:
        """A keyword has no link. `offset` is the start of a span with this target and role."""
        document = self._document
        linkage = document.targets[target].linkage
        if linkage is Linkage.BUILTIN:
            link = self._of_record(target) if is_record_name(document.targets[target]) else None
        else:
            link = (self._of_local if linkage is Linkage.LOCAL else self._of_shared)(target, role)
        if link and (link is _CHOOSE or link is _SEARCH):
            return Destination(link.action, "", document.path, *document.lines.position(offset))
        return link

    def _of_shared(self, target: int, role: int) -> Destination:
        document = self._document
        link = document.links.get(target)
        if link is None or not link.symbols:
            return _SEARCH
        if link.resolution is Resolution.CANDIDATES:
            return _CHOOSE
        id = self._project.id_of(link.symbols[0])
        if role == Role.TEXT and document.definition_lines[target]:  # It is a piece of the name.
            return Destination(Action.DESCRIBE, id)
        if role == Role.DEFINITION:
            unused = target in self._unreferenced and document.kind_of(target) is not Kind.RECORD
            return Destination(Action.DESCRIBE_UNUSED if unused else Action.DESCRIBE, id)
        sites = document.leading_sites(target)
        if document.targets[target].linkage is Linkage.EXTERNAL and link.open:
            sites = self._exports.get(document.targets[target].name, sites)
        if not sites:
            return _SEARCH
        defined = sites[0].role is Role.DEFINITION
        several = len(sites) > 1 and sites[1].role is sites[0].role
        if defined and several and sites[0].kind is not Kind.NAMESPACE:
            return _CHOOSE
        if several or (not defined and role == Role.DECLARATION):
            return Destination(Action.DESCRIBE, id)
        return Destination(Action.JUMP, "", self._project.path_of(sites[0].file), sites[0].line)

    def _of_record(self, target: int) -> Destination | None:
        resolution, records = records_for(self._project, self._document, target)
        for owner, site in records if resolution is Resolution.INFERRED else ():
            return Destination(Action.JUMP, "", owner.path_of(site.file), site.line)
        return _CHOOSE if records else None

    def _of_local(self, target: int, role: int) -> Destination:
        document = self._document
        if role == Role.DEFINITION:
            action = Action.DESCRIBE if document.is_used[target] else Action.DESCRIBE_UNUSED
            return Destination(action, f"{self._file_id}-{document.local_id(target)}")
        line = int(document.definition_lines[target])
        return Destination(Action.JUMP, "", document.path, line) if line else _SEARCH

    @cached
    def _exports(self) -> dict[str, list[Site]]:
        targets = (self._document.targets[target] for target in self._targets)
        names = {target.name for target in targets if target.linkage is Linkage.EXTERNAL}
        exports: dict[str, list[Site]] = {}
        for site in self._project.index.sites.leading_exports(names, 2):
            exports.setdefault(site.name, []).append(site)
        return exports

    @cached
    def _unreferenced(self) -> set[int]:
        if not self._project.knows_all_uses:
            return set()
        document = self._document
        keys = {}
        for number in self._targets:
            link = document.links.get(number)
            if link and link.symbols and document.definition_lines[number]:
                target = document.targets[number]
                keys[number] = {link.symbols[0]}
                if target.linkage is not Linkage.FILE:
                    keys[number].add(namesake_key(target.sigil + target.name))
        in_use = self._project.index.uses.in_use(set[int]().union(*keys.values()))
        return {number for number, own in keys.items() if own.isdisjoint(in_use)}
