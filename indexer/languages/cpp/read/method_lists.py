"""Lists the methods of each template that may be a mixin, since the linker finds only by name."""

from indexer.languages.cpp.records import Declaration, Frame, Op, methods_name
from indexer.model.records import Kind

Exports = dict[str, list[Declaration]]


def method_lists(exports: Exports) -> Exports:
    """Returns one more export for each template that has bases and methods."""
    templates: dict[str, str] = {}
    methods: dict[str, dict[str, None]] = {}
    for name, declarations in exports.items():
        for each in declarations:
            if each.kind == Kind.METHOD:
                methods.setdefault(each.context, {})[name] = None
            elif each.template and each.bases:
                arguments = each.specialization and "#" + each.specialization
                templates[each.context + Frame.CLASS + name + arguments] = name
    lists: Exports = {}
    for context, name in templates.items():
        if trees := tuple((Op.NAME, method) for method in sorted(methods.get(context, ()))):
            listed = Declaration(Kind.FIELD, context, parameters=trees)
            lists.setdefault(methods_name(name), []).append(listed)
    return lists
