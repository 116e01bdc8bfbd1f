"""Reads preprocessor directives. The body of a macro is read as a sequence of statements."""

from indexer.languages.cpp.read.grammar import statements
from indexer.languages.cpp.read.parser import Parser
from indexer.languages.cpp.read.recorder import READ, REFERENCE
from indexer.languages.cpp.read.tokens import NAME, Directive
from indexer.languages.cpp.records import Declaration, Op, Trait
from indexer.model.records import NOWHERE, Kind


def read_directives(p: Parser) -> None:
    recorder = p.recorder
    recorder.locals.clear()
    recorder.shadowed.clear()
    recorder.scope, p.class_name = NOWHERE, None
    directives = p.tokens.directives
    undefined = {p.words[d.operands.start]: d.start for d in directives if d.name == "undef"}
    for directive in directives:
        if directive.name == "define" and p.kinds[directive.operands.start] == NAME:
            name = p.words[directive.operands.start]
            _read_define(p, directive, undefined.get(name, 0) > directive.start)
        elif directive.name in ("if", "elif"):
            for i in directive.operands:
                if p.words[i] == "defined":
                    recorder.mark_keyword(i)


def _read_define(p: Parser, directive: Directive, is_undefined: bool) -> None:
    recorder = p.recorder
    words, at, end = p.words, directive.operands.start, directive.operands.stop
    i = at + 1
    is_function = words[i] == "(" and p.starts[i] == p.starts[at] + len(words[at])
    recorder.in_macro = False
    traits = Trait.DEFINED | Trait.FUNCTION_LIKE * is_function
    traits |= Trait.UNDEFINED_LATER * is_undefined
    recorder.declare(at, words[at], Declaration(Kind.MACRO, "", traits), at, end)
    recorder.add_heading(p.starts[at], directive.start, directive.end)
    recorder.in_macro = True
    recorder.enter(recorder.context_list[recorder.context_at(at)], at)
    if is_function:
        for parameter in range(i, p.closers[i]):
            if p.kinds[parameter] == NAME:
                recorder.define_local(parameter, Kind.PARAMETER)
        i = p.closers[i] + 1
    parameters = dict(recorder.locals)
    statements.read_statements(p, i, end)
    for name in range(i, end):
        if p.kinds[name] != NAME:
            continue
        if parameter_local := parameters.get(words[name]):
            if recorder.target_at[name] != parameter_local.target:
                recorder.mark(name, parameter_local.target, READ)
        elif "##" in (words[name - 1], words[name + 1]):  # only a piece of a name
            recorder.ask(name, recorder.node(Op.UNKNOWN, words[name]), REFERENCE)
    recorder.close_block(0, end)
