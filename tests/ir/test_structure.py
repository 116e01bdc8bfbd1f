from pathlib import Path

from indexer.languages.ir import Nature, analyze, read_structure, split_modules
from indexer.model import NOWHERE

CASES = Path(__file__).parents[1] / "cases"

TEXT = """\
target triple = "x86_64"
@g = global { i8 }
  { i8 1 } ; a comment
define i32 @f(i32, i1 zeroext %c) {
  tail call i32 @f(i32 %0, i1 true), !a !0
    #dbg_value(i32 %2, !0, !DIExpression(), !0)
  switch i32 %2, label %done [
    i32 0, label %3 ]
  br label %done
done:
  ret i32 0
  uselistorder label %done, { 1, 0 }
}
!0 = !{}
"""


def source(part):
    return TEXT[part.start : part.end]


def test_entities():
    (structure,) = read_structure(TEXT)
    triple, variable, function, node = map(source, structure.entities)
    assert triple == 'target triple = "x86_64"'
    assert variable == "@g = global { i8 }\n  { i8 1 }"
    assert function.endswith("{ 1, 0 }\n}")
    assert node == "!0 = !{}"


def test_function():
    names = {NOWHERE: None} | {at: each.name for at, each in enumerate(analyze(TEXT).targets)}
    (function,) = read_structure(TEXT)[0].functions
    assert names[function.target] == "f"
    arguments = [(source(each), names[each.target]) for each in function.arguments]
    assert arguments == [("i32", "0"), ("i1 zeroext %c", "c")]
    assert [names[block.target] for block in function.blocks] == ["1", "3", "done"]

    call, switch = function.blocks[0].instructions
    assert source(call) == "tail call i32 @f(i32 %0, i1 true), !a !0"
    assert (call.opcode, names[call.result], names[switch.result]) == ("call", "2", None)
    assert [names[block] for block in switch.successors] == ["done", "3"]
    ((start, end),) = switch.records
    assert TEXT[start:end] == "#dbg_value(i32 %2, !0, !DIExpression(), !0)"
    assert source(function.blocks[2]) == "done:\n  ret i32 0"


def test_parts_in_other_languages_are_no_modules():
    modules = split_modules((CASES / "split_file_parts.ll").read_text())
    found = [(module.nature, module.title) for module in modules]
    assert found == [(Nature.PART, "narrow.ll"), (Nature.PART, "wide.ll")]


def test_empty_dumps_are_no_modules():
    modules = split_modules((CASES / "print_after_all_dump.ll").read_text())
    assert [module.nature for module in modules] == [Nature.DUMP] * 3
    assert modules[0].title == "IR Dump After SROAPass on spin"


def test_a_ruled_comment_splits_nothing():
    (module,) = split_modules(";--- first.ll\n@a = global i8 0\n;--- second.ll\n")
    assert module.nature is Nature.FILE
