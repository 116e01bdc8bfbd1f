"""Links for the shared symbols that a file settles alone."""

from collections import Counter

from indexer.model.records import (
    Analysis,
    Declared,
    Link,
    Linkage,
    Linked,
    Resolution,
    Role,
    symbol_key,
)


def link_own(path: str, language: str, analysis: Analysis) -> Linked:
    """Links the FILE, EXTERNAL and BUILTIN targets."""
    spans = analysis.spans
    defined = set(spans.target[spans.role == Role.DEFINITION].tolist())
    linked = Linked()
    namesakes: Counter[str] = Counter()
    for number, target in enumerate(analysis.targets):
        linkage = target.linkage
        if linkage is Linkage.LOCAL or linkage is Linkage.LINKED:
            continue
        name = target.sigil + target.name
        if linkage is Linkage.BUILTIN:
            key = symbol_key(language, target.kind.label, name)
        else:
            namesakes[name] += 1
            key = symbol_key(language, path, name, str(namesakes[name]))
            linked.declared[number] = Declared(target.sigil, target.kind)
        imported = linkage is Linkage.EXTERNAL and number not in defined
        linked.links[number] = Link(Resolution.EXACT, (key,), open=imported)
    return linked
