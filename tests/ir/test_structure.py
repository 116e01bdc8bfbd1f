import gc
import weakref
from pathlib import Path

import llvmlite.binding as llvm
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from indexer.languages.ir import structure as structure_module
from indexer.languages.ir.analysis import analyze
from indexer.languages.ir.modules import Nature, split_modules
from indexer.languages.ir.structure import Structure
from indexer.languages.output.pass_logs.log import read_log
from indexer.model.records import NOWHERE, Analyzed, Kind
from tests.trees import ROOT, public_ir

CASES = Path(__file__).parents[1] / "cases"

TEXT = """\
target triple = "x86_64"
@g = global { i8 }
  { i8 1 } ; a comment
define i32 @f(i32, i1 zeroext %c) !dbg !1 {
  tail call i32 @f(i32 %0, i1 true), !a !0, !b !{i32 1}
    #dbg_value(i32 %2, !0, !DIExpression(), !1)
  switch i32 %2, label %done [
    i32 0, label %3 ]
  br label %done
done:
  ret i32 0
  uselistorder label %done, { 1, 0 }
}
!0 = !{i32 7, !"a, b", null}
!1 = distinct !DISubprogram(name: "f(", flags: DIFlagA | DIFlagB,
                            type: !DISubroutineType(types: !0), line: 3)
"""


def structure_of(text):
    return Structure(Analyzed.of(text, analyze(text)))


def entities(text):
    return list(structure_of(text).entities(0, len(text)))


def source(part):
    return TEXT[part.start : part.end]


def test_entities():
    triple, variable, function, node, _ = map(source, entities(TEXT))
    assert triple == 'target triple = "x86_64"'
    assert variable == "@g = global { i8 }\n  { i8 1 }"
    assert function.endswith("{ 1, 0 }\n}")
    assert node == '!0 = !{i32 7, !"a, b", null}'


def test_function():
    names = {NOWHERE: None} | {at: each.name for at, each in enumerate(analyze(TEXT).targets)}
    function = entities(TEXT)[2]
    assert names[function.target] == "f"
    arguments = [(source(each), names[each.target]) for each in function.arguments]
    assert arguments == [("i32", "0"), ("i1 zeroext %c", "c")]
    assert [names[block.target] for block in function.blocks] == ["1", "3", "done"]

    call, switch = function.blocks[0].instructions
    assert source(call) == "tail call i32 @f(i32 %0, i1 true), !a !0, !b !{i32 1}"
    assert (call.opcode, names[call.result], names[switch.result]) == ("call", "2", None)
    assert [names[each.target] for each in switch.operands] == ["2", "done", None, "3"]
    (record,) = switch.records
    assert source(record) == "#dbg_value(i32 %2, !0, !DIExpression(), !1)"
    assert TEXT[record.node_start : record.end] == "!1)"
    assert source(function.blocks[2]) == "done:\n  ret i32 0"


def test_attachments():
    function = entities(TEXT)[2]
    assert [source(each) for each in function.attachments] == [" !dbg !1"]
    attachments = function.blocks[0].instructions[0].attachments
    assert [(each.name, source(each)) for each in attachments] == [
        ("a", ", !a !0"),
        ("b", ", !b !{i32 1}"),
    ]


def test_metadata_nodes():
    structure = structure_of(TEXT)
    subprogram = structure.node_at(TEXT.index("!1 {"))
    assert subprogram.kind == "DISubprogram"
    fields = {name: each.text for name, each in subprogram.fields.items()}
    assert fields == {
        "name": '"f("',
        "flags": "DIFlagA | DIFlagB",
        "type": "!DISubroutineType(types: !0)",
        "line": "3",
    }
    inline = structure.node_at(subprogram.fields["type"].start)
    elements = structure.node_at(inline.fields["types"].start).operands
    assert [each.text for each in elements] == ["i32 7", '!"a, b"', "null"]


@pytest.mark.parametrize(
    ("instruction", "operands"),
    [
        ("add nsw i32 %a, -1", ["i32 %a", "i32 -1"]),
        ("icmp eq %T* %a, null", ["%T* %a", "%T* null"]),
        ('load atomic i8, ptr %a syncscope("x") acquire, align 4', ["ptr %a"]),
        ("zext <2 x i8> <i8 1, i8 2> to <2 x i32>", ["<2 x i8> <i8 1, i8 2>"]),
        ("phi { i8 } [ { i8 1 }, %a ]", ["{ i8 } { i8 1 }", "label %a"]),
        ("call range(i8 0, 2) i8 @g(ptr byval(%T) align 8 %a) #0", ["i8 @g", "ptr %a"]),
        ("call void (i8, ...)* @g(metadata %T* %a)", ["void (i8, ...)* @g", "%T* %a"]),
        ('call void asm sideeffect "x", "r"(i8 0)', ['void asm sideeffect "x", "r"', "i8 0"]),
        (
            "store ptr getelementptr (i8, ptr @g, i64 1), ptr %a",
            ["ptr getelementptr (i8, ptr @g, i64 1)", "ptr %a"],
        ),
        ("alloca %T, align 4", []),
        ("cleanuppad within none [i8 1]", ["token none", "i8 1"]),
        ("ret void, !dbg !0", []),
    ],
)
def test_operands(instruction, operands):
    function = entities(f"%T = type {{}}\ndefine void @f(i8 %a) {{\n  {instruction}\n}}")[1]
    (read,) = function.blocks[0].instructions
    assert [f"{each.type} {each.text}" for each in read.operands] == operands


def is_comparable(opcode, text):
    """LLVM keeps a phi's blocks, and a value that metadata wraps, apart from the operands."""
    return opcode != "phi" and "metadata " not in text


def named_operands_by_llvm(module):
    return [
        (each.opcode, sorted(operand.name for operand in each.operands if operand.name))
        for function in module.functions
        for block in function.blocks
        for each in block.instructions
        if is_comparable(each.opcode, str(each))
    ]


def named_operands(text):
    structure = structure_of(text)
    targets = structure.file.targets

    def names(instruction):
        named = (targets[each.target] for each in instruction.operands if each.text[0] in "%@")
        return sorted(each.name for each in named if not each.name.isdecimal())

    return [
        (each.opcode, names(each))
        for entity in structure.entities(0, len(text))
        for block in entity.blocks
        for each in block.instructions
        if is_comparable(each.opcode, text[each.start : each.end])
    ]


def test_operands_are_those_that_llvm_reads():
    files = [*sorted((public_ir() / "llvm-15" / "Feature").glob("*.ll"))]
    compared = 0
    for file in [*files, *(ROOT / "examples" / "emitted").glob("*.ll")]:
        try:
            module = llvm.parse_assembly(file.read_text(), llvm.create_context())
        except RuntimeError:
            continue
        theirs = named_operands_by_llvm(module)
        assert named_operands(str(module)) == theirs, file.name
        compared += len(theirs)
    assert compared > 500


def test_a_bracket_that_is_left_open_ends_with_its_instruction():
    body = "  %a = add i8 1, 2, !dbg !DILocation(line: 1\n  ret [1 x i8] [i8 1\n" * 2
    text = f"define void @f() {{\n{body}"
    first, second = entities(text)[0].blocks[0].instructions
    (attachment,) = first.attachments
    assert attachment.end == first.end
    assert second.operands[0].text == "[i8 1"


def outline_of(text):
    return [
        (entity.start, entity.end, entity.target, [(b.target, b.end) for b in entity.blocks])
        for entity in entities(text)
    ]


@pytest.mark.parametrize("file", sorted(CASES.glob("*.ll")), ids=lambda file: file.name)
def test_sections_leave_no_trace(file, monkeypatch):
    whole = outline_of(file.read_text())
    monkeypatch.setattr(structure_module, "SECTION_CHARACTERS", 1)
    assert outline_of(file.read_text()) == whole


NODES = st.sampled_from(
    [
        *("!1 = !{}\n", "!2 = distinct !DIFile()\n", "!3 = !DIFile() ; c\n", "!4 = !{!DIFile()}\n"),
        *("!5 = !DIFile(\n)\n", "!6 = !{} ", "!llvm.dbg.cu = !{}\n", "@g = global i8 0\n", "\n"),
    ]
)


@given(st.lists(NODES, min_size=1, max_size=5).map("".join), st.data())
@example("!1 = !{}\n!2 = distinct !DIFile()\n", None)
def test_lines_that_are_known_without_tokens_are_those_that_tokens_give(text, data):
    structure = structure_of(text)
    ends = [n + 1 for n, character in enumerate(text) if character == "\n"] or [len(text)]
    end = data.draw(st.sampled_from(ends)) if data else len(text)
    lines = structure.one_line_nodes(0, end)
    assert lines or data
    if lines:
        read = list(structure.entities(0, end))
        assert [(e.start, e.node.kind.startswith("DI")) for e in read] == [
            (a, d) for a, _, d in lines
        ]
        assert all(each.end <= stop for each, (_, stop, _) in zip(read, lines, strict=True))


def test_a_range_costs_only_its_section():
    text = "".join(f"define void @f{n}() {{\n  ret void\n}}\n" for n in range(20_000))
    structure = structure_of(text)
    (last,) = structure.entities(len(text) - 3, len(text))
    assert (last.kind, last.name) == (Kind.FUNCTION, "f19999")
    assert structure._section.cache_info().misses == 1


def test_a_structure_is_freed_without_the_collector():
    gc.disable()
    try:
        structure = structure_of(TEXT)
        assert structure.contents(structure.modules[0]).functions
        file = weakref.ref(structure.file)
        del structure
        assert file() is None
    finally:
        gc.enable()


def test_parts_in_other_languages_are_no_modules():
    modules = split_modules((CASES / "split_file_parts.ll").read_text())
    found = [(module.nature, module.title) for module in modules]
    assert found == [(Nature.PART, "narrow.ll"), (Nature.PART, "wide.ll")]


def test_empty_dumps_are_no_modules():
    modules = read_log((CASES / "print_after_all_dump.ll").read_text()).modules_in_file
    assert [module.nature for module in modules] == [Nature.DUMP] * 3
    assert modules[0].title == "SROAPass"


def test_a_ruled_comment_splits_nothing():
    (module,) = split_modules(";--- first.ll\n@a = global i8 0\n;--- second.ll\n")
    assert module.nature is Nature.FILE
