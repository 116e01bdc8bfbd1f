"""A literal is linked to a name in IR only where it is likely to have made it."""

import pytest

from indexer.languages.cpp.idioms.literals import Named, naming
from indexer.languages.ir.builders import opcodes_made_by
from tests.asking import get, places, position

TREE = {
    "front/Emit.cpp": """
        void emit(IRBuilder &B) {
          createBasicBlock("for.cond");
          B.CreateInBoundsGEP(Ty, Base, {A, f(I)}, "arrayidx");
          B.CreateIntCast(V, Ty, Signed, "conv");
          B.CreateLoad(Ty, P, "val");
          createBasicBlock("done");
          B.CreateMul(L, R, "mul");
          CreateRuntimeFunction(Ty, "__rt_enter");
          M.getOrInsertFunction("exit", Ty);
          Attrs.addAttribute("frame-pointer", "all");
          MDString::get(C, "loop.hint");
          Triple T("zed-unknown-linux");
          if (F.hasFnAttribute("only-read")) errs() << "__rt_leave";
        }
    """,
    "back/Lower.cpp": """
        void lower(IRBuilder &B) {
          BasicBlock::Create(C, "for.cond", F);
          B.CreateAdd(L, R, "mul.i");
        }
    """,
    **{f"other/{n}.cpp": "int Conv, Val, Done;\n" for n in range(4)},
    "compiled.ll": """
        target triple = "zed-unknown-linux"
        declare void @__rt_enter()
        declare void @__rt_leave()
        declare void @exit()
        define void @f(ptr %p) "frame-pointer"="all" "only-read" {
        for.cond2:
          %arrayidx = getelementptr i8, ptr %p, i64 1
          %val = add i8 1, 1
          %conv = sext i8 %val to i32
          %mul.i = mul i32 %conv, 2
          br label %done
        done:
          ret void
        }
        !0 = !{!"loop.hint"}
        !1 = !{!"frame-pointer"}
    """,
    "written.ll": """
        define void @f(ptr %p) {
          %val = load i8, ptr %p
          %conv = sext i8 %val to i32
          br label %loop
        loop:
          %a = add i32 1, 1
          %b = add i32 1, 1
          %c = add i32 1, 1
          br label %done
        done:
          ret void
        }
        define void @g() {
          %arrayidx = add i32 1, 1
          ret void
        }
    """,
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE, verify=False)


def related(client, relation, at):
    return places(get(client, "/api/related", relation=relation, **at)["related"])


@pytest.mark.parametrize(
    ("token", "line"),
    [
        ("for.cond2", 2),
        ("%arrayidx", 3),
        ("%conv", 4),
        ("done:", 6),
        ("%mul.i", 7),
        ("@__rt_enter", 8),
        ("frame-pointer", 10),
        ("loop.hint", 11),
    ],
)
def test_a_likely_emitter_is_linked_both_ways(client, token, line):
    at = position(client, "p/compiled.ll", token)
    assert related(client, "emitted_by", at) == [f"p/front/Emit.cpp:{line}"]
    literal = position(client, "p/front/Emit.cpp", '"', line)
    assert related(client, "emits", literal) == places([at])


@pytest.mark.parametrize(
    ("path", "token", "line"),
    [
        ("compiled.ll", "zed-unknown", None),
        ("compiled.ll", "@__rt_leave", None),
        ("compiled.ll", "@exit", None),
        ("compiled.ll", "only-read", None),
        ("compiled.ll", "%val", None),
        ("compiled.ll", "frame-pointer", 16),
        ("written.ll", "%arrayidx", None),
        ("written.ll", "%conv", None),
        ("written.ll", "done:", None),
    ],
)
def test_a_doubtful_one_is_not(client, path, token, line):
    assert related(client, "emitted_by", position(client, f"p/{path}", token, line)) == []


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ('BB->splitBasicBlock(I, Twine("x"));', {Named.BLOCK}),
        ('ExitBB->setName("x");', {Named.BLOCK}),
        ('new LoadInst(T, P, /* ( */ Odd ? "x" : ")");', {Named.VALUE}),
        ('new llvm::GlobalVariable(M, T, get(")"), "x");', {Named.GLOBAL}),
        ('const Personality P = {"x", nullptr};', {Named.GLOBAL}),
        ('const char *Known[] = {"x", "y"};', set()),
        ('B.CreateAdd(L, R, Base + "x");', set()),
        ('case A: Label = "x"; break; } new GlobalVariable(M, T, V, Label);', {Named.GLOBAL}),
        ('auto Tag = Odd ? "y" : "x"; log(Tag); createBasicBlock(Tag + "a");', {Named.BLOCK}),
        ('Label = "x"; log(Label);\n}\nvoid f() { createBasicBlock(Label); }', set()),
        ('B.CreateCall(M.getFunction("x"));', set()),
        ('StructType::getTypeByName(C, "x");', set()),
        ('B.CreateAdd(L, R); if (Name == "x") {}', set()),
    ],
)
def test_the_call_that_takes_a_literal_tells_what_it_names(code, named):
    text = f"IRBuilder B;\n{code}"
    start = text.index('"x"')
    assert naming(text, start, start + 3).named == named


@pytest.mark.parametrize(
    ("callee", "opcodes"),
    [
        ("CreateNSWAdd", "add"),
        ("CreateFAdd", "fadd"),
        ("CreateICmpNE", "icmp"),
        ("CreateOr", "or"),
        ("CreateZExtOrTrunc", "trunc zext"),
        ("PHINode::Create", "phi"),
        ("setName", ""),
    ],
)
def test_a_builder_is_named_for_its_instructions(callee, opcodes):
    assert sorted(opcodes_made_by(callee)) == opcodes.split()


def test_a_literal_is_followed_through_a_variable(client_of):
    source = """
        void emit(int Sort) {
          if (Sort) Label = "OBJC_METH_VAR_NAME_";
          new llvm::GlobalVariable(M, Ty, true, Private, Value, Label);
        }
    """
    module = '@"\\01L_OBJC_METH_VAR_NAME_1" = internal global i8 0\n'
    client = client_of({"Mac.cpp": source, "a.ll": module}, verify=False)
    assert related(client, "emitted_by", position(client, "p/a.ll", "OBJC")) == ["p/Mac.cpp:2"]
    assert related(client, "emits", position(client, "p/Mac.cpp", "OBJC")) == ["p/a.ll:1"]
