"""Links for the shared symbols that a file settles alone."""

from functools import lru_cache

from indexer.model.records import (
    Analysis,
    Declared,
    Kind,
    Link,
    Linkage,
    Linked,
    Resolution,
    Role,
    symbol_key,
)

# Reading a member of an enum costs as much as a call, and these are read for every target.
_LOCAL, _LINKED, _BUILTIN, _EXTERNAL = (
    Linkage.LOCAL,
    Linkage.LINKED,
    Linkage.BUILTIN,
    Linkage.EXTERNAL,
)
_EXACT = Resolution.EXACT


def link_own(path: str, language: str, analysis: Analysis) -> Linked:
    """Links the FILE, EXTERNAL and BUILTIN targets."""
    spans = analysis.spans
    defined = set(spans.target[spans.role == Role.DEFINITION].tolist())
    linked = Linked()
    namesakes: dict[str, int] = {}
    for number, target in enumerate(analysis.targets):
        linkage = target.linkage
        if linkage is _LOCAL or linkage is _LINKED:
            continue
        name = target.sigil + target.name
        if linkage is _BUILTIN:
            linked.links[number] = _link_to_builtin(language, target.kind, name)
        else:
            place = namesakes[name] = namesakes.get(name, 0) + 1
            key = symbol_key(language, path, name, str(place))
            is_imported = linkage is _EXTERNAL and number not in defined
            linked.links[number] = Link(_EXACT, (key,), is_imported)
            linked.declared[number] = Declared(target.sigil, target.kind)
    return linked


@lru_cache(maxsize=4096)
def _link_to_builtin(language: str, kind: Kind, name: str) -> Link:
    return Link(_EXACT, (symbol_key(language, kind.label, name),))
