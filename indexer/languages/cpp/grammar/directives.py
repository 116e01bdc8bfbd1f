"""Reads preprocessor directives. The body of a macro is read as a sequence of statements."""

from indexer.languages.cpp.grammar import statements
from indexer.languages.cpp.parser import Parser
from indexer.languages.cpp.recorder import READ, REFERENCE
from indexer.languages.cpp.records import Declaration, Op, Trait
from indexer.languages.cpp.tokens import NAME, Directive
from indexer.model import NOWHERE, Kind


def read_directives(p: Parser) -> None:
    p.recorder.locals.clear()
    p.recorder.shadowed.clear()
    p.recorder.scope, p.class_name = NOWHERE, None
    directives = p.tokens.directives
    undefined = {p.words[d.operands.start]: d.start for d in directives if d.name == "undef"}
    for directive in directives:
        if directive.name == "define" and p.kinds[directive.operands.start] == NAME:
            name = p.words[directive.operands.start]
            _read_define(p, directive, undefined.get(name, 0) > directive.start)
        elif directive.name in ("if", "elif"):
            for i in directive.operands:
                if p.words[i] == "defined":
                    p.recorder.mark_keyword(i)


def _read_define(p: Parser, directive: Directive, is_withdrawn: bool) -> None:
    words, at, end = p.words, directive.operands.start, directive.operands.stop
    i = at + 1
    is_function = words[i] == "(" and p.starts[i] == p.starts[at] + len(words[at])
    p.recorder.in_macro = False
    traits = Trait.DEFINED | Trait.FUNCTION_LIKE * is_function | Trait.WITHDRAWN * is_withdrawn
    p.recorder.declare(at, words[at], Declaration(Kind.MACRO, "", traits), at, end)
    p.recorder.add_heading(at, directive.start, directive.end)
    p.recorder.in_macro = True
    p.recorder.enter(p.recorder.context_list[p.recorder.context_at(at)], at)
    if is_function:
        for parameter in range(i, p.closers[i]):
            if p.kinds[parameter] == NAME:
                p.recorder.define_local(parameter, Kind.PARAMETER)
        i = p.closers[i] + 1
    parameters = dict(p.recorder.locals)
    statements.read_statements(p, i, end)
    for name in range(i, end):
        if p.kinds[name] != NAME:
            continue
        if parameter_local := parameters.get(words[name]):
            if p.recorder.target_at[name] != parameter_local.target:
                p.recorder.mark(name, parameter_local.target, READ)
        elif "##" in (words[name - 1], words[name + 1]):  # only a piece of a name
            p.recorder.ask(name, p.recorder.node(Op.UNKNOWN, words[name]), REFERENCE)
    p.recorder.close_block(0, end)
