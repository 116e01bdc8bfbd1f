"""Tells whether an expression's type is one that the tree does not define."""

from indexer.languages.cpp.link.classes import lineage_of
from indexer.languages.cpp.link.entities import BUILTIN, STANDARD, VALUE, Meaning, Scope, Type
from indexer.languages.cpp.link.inference import meaning_of_tree
from indexer.languages.cpp.link.places import place_of
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import IN_CONTEXT, Node, Op, Trait, Tree

_NAMES_A_TYPE = (Op.TYPE, Op.SCOPED, Op.GLOBAL)
_YIELDS = (Op.ELEMENT, Op.CALL, Op.MEMBER, Op.ARROW)
_WRAPS = (
    Op.VARIABLE, Op.POINTER, Op.CONST, Op.COPY, Op.TEMPORARY, Op.INSTANCE, Op.GUIDED, Op.EITHER,
    Op.UNNAMED,
)  # fmt: skip
_TAKES_AFTER_OPERAND = (*_WRAPS, *_YIELDS)


def is_foreign(program: Program, nodes: list[Node], meanings: list[Meaning], access: Node) -> bool:
    """Tells whether the member that `a.name` or `a->name` asks for is not of the tree.

    What a foreign type's members give is foreign too, unless it is a template that was given a type
    of the tree, as in `dyn_cast<Own>(value)->name`. A type that was not inferred is not foreign.
    """
    index, may_yield = access[2], access[0] == Op.ARROW
    while True:
        node, meaning = nodes[index], meanings[index]
        if meaning.type:
            if meaning.type.origin == STANDARD:
                return not _holds_own(meaning.type)
            return is_partly_foreign(program, meaning.type.scope)
        if meaning.entities:
            path, declaration = meaning.entities[0].sites[0]
            return _names_no_type(program, declaration.type, path, declaration.context, may_yield)
        if node[0] in _NAMES_A_TYPE:
            return True
        if node[0] in IN_CONTEXT:
            return node[0] != Op.THIS and not program.catalog.sites(node[1])
        if node[0] not in _TAKES_AFTER_OPERAND or len(node) < 3:
            return False
        if node[0] == Op.INSTANCE and may_yield and any(_is_own(meanings[n]) for n in node[3:]):
            return False
        index, may_yield = node[2], may_yield or node[0] in _YIELDS


def is_partly_foreign(program: Program, scope: Scope | None) -> bool:
    """Tells whether the class, or one of its bases, is unknown or only declared."""
    if not (scope and scope.is_class):
        return False
    lineage = lineage_of(program, Type(scope))
    return None in lineage.outside or any(_is_only_declared(program, e) for e in lineage.names)


def _is_only_declared(program: Program, name: str) -> bool:
    declarations = program.catalog.declarations(name)
    return bool(declarations) and not any(each.traits & Trait.DEFINED for each in declarations)


def _holds_own(type_: Type | None) -> bool:
    """Tells whether a type of the tree may be among a library template's arguments."""
    if type_ is None or type_.origin not in (BUILTIN, STANDARD, VALUE):
        return True
    return any(map(_holds_own, type_.arguments))


def _is_own(argument: Meaning) -> bool:
    return bool(argument.type and argument.type.scope)


def _names_no_type(program: Program, tree: Tree, path: str, context: str, may_yield: bool) -> bool:
    def meaning_of(tree: Tree) -> Meaning:
        return meaning_of_tree(program, tree, place_of(program, path, context))

    while tree[0] in _TAKES_AFTER_OPERAND and len(tree) > 2:
        if tree[0] == Op.INSTANCE and may_yield and any(_is_own(meaning_of(e)) for e in tree[3:]):
            return False
        tree = tree[2]
    return tree[0] in _NAMES_A_TYPE and not ((found := meaning_of(tree)).type or found.entities)
