import pytest

from app.errors import BadQueryError
from app.query_language.parse import parse as parse_query
from indexer.languages.ir.analysis import analyze
from indexer.languages.shapes.checks import checked_dataflow
from indexer.languages.shapes.examples import shape_at, shape_of_pasted
from indexer.languages.shapes.likeness import occurs_in
from indexer.languages.shapes.match import Matcher
from indexer.languages.shapes.parse import parse
from indexer.languages.shapes.pattern_match import expressions_in
from indexer.model.records import Side
from tests.trees import public_ir


def matching(shape, flow, text):
    shape, matcher = parse(shape), Matcher(flow)
    roots = (e for e in matcher.candidates(shape) if matcher.match(shape, e) is not None)
    return [text[flow.start[each] :][: flow.length[each]] for each in roots]


def has(shape, lines):
    text = "define void @f(i8 %x, i8 %y) {\n" + lines.replace(" | ", "\n") + "\n}\n"
    return bool(matching(shape, analyze(text).dataflows[Side.CODE], text))


NEGATED = "%n = sub i8 0, %x | "
TRUNCATED = "%t = trunc i8 %x to i1 | %z = zext i1 %t to i8 | "
SPLAT = (
    "shufflevector (<vscale x 2 x i8> insertelement (<vscale x 2 x i8> poison, i8 7, i32 0),"
    " <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer)"
)


@pytest.mark.parametrize(
    ("shape", "yes", "no"),
    [
        ("and X, (sub 0, X)", NEGATED + "%r = and i8 %n, %x", NEGATED + "%r = and i8 %n, %y"),
        ("sub X, 0", "%r = sub i8 %x, 0", "%r = sub i8 0, %x"),
        ("add %a, %a", '%r = add i8 %x, %"x"', "%r = add i8 %x, %y"),
        ("mul (add _, _), 2", "add i8 %x, 1 | mul i8 %1, 2", "add i8 %x, 1 | mul i8 %0, 2"),
        ("add (phi), 1", "%i = add i8 %p, 1 | %p = phi i8 [0, %a]", "%i = add i8 %x, 1"),
        (
            "phi 0, (add _, 1)",
            "%p = phi i8 [0, %a], [%i, %b] | %i = add i8 %p, 1",
            "phi i8 [0, %a]",
        ),
        ("and X, 255", "and i8 %x, -1", "and i16 %x, -1"),
        ("and X, -1", "and i8 %x, u0xFF", "and i16 %x, 255"),
        ("and X, 0", "and <2 x i8> %x, zeroinitializer", "and <2 x i8> %x, <i8 0, i8 poison>"),
        ("and X, C", "and <2 x i8> %x, <i8 -1, i8 255>", "and <2 x i8> %x, <i8 1, i8 2>"),
        ("and X, C", "and <2 x i8> %x, splat (i8 3)", "and i8 %x, ptrtoint (ptr @g to i8)"),
        ("and X, 7", f"and <vscale x 2 x i8> %x, {SPLAT}", "and i8 %x, undef"),
        ("select _, C, C", "select i1 %c, i8 -1, i8 255", "select i1 %c, i8 1, i8 2"),
        ("select i8 _, _, _", "select i1 %c, i8 1, i8 2", "select i1 %c, i16 1, i16 2"),
        ("xor X, true", "xor i1 %x, 1", "xor i8 %x, 1"),
        ("icmp eq X, null", "icmp eq i8* null, %x", "icmp eq i8 %x, 0"),
        ("icmp slt X, 0", "icmp sgt i8 0, %x", "icmp sgt i8 %x, 0"),
        ("fcmp olt X, 0.0", "fcmp ogt float 0.0, %x", "fcmp olt float %x, -0.000000e+00"),
        ("fmul X, 0.1", "fmul float %x, 0x3FB99999A0000000", "fmul double %x, 0x3FB99999A0000000"),
        ("fmul X, 1.0", "fmul half %x, 0xH3C00", "fmul bfloat %x, 0xR3C00"),
        ("fmul X, 1.0", "fmul x86_fp80 %x, 0xK3FFF8000000000000000", "fmul float %x, 2.0"),
        ("fmul X, 1.0", "fmul fp128 %x, 0xL00000000000000003FFF000000000000", "fmul half %x, %y"),
        ("fadd nnan X, Y", "fadd fast float %x, %y", "fadd ninf float %x, %y"),
        ("fmul X, C", "fmul <2 x float> %x, splat (float 2.0)", "fmul float %x, undef"),
        ("and X, 0xFF", "and i16 %x, 255", "and i16 %x, 15"),
        ("alloca %T", "alloca %T, align 8", "alloca i8, i8 %x"),
        ("load %T, ptr P", "load %T, ptr %x", "load i8, ptr %x"),
        ("getelementptr %struct.S, P, 1", "getelementptr %struct.S, ptr %x, i8 1", "ret void"),
        ("getelementptr %p, 1", "getelementptr %T, ptr %x, i8 1", "getelementptr i8, ptr %x, i8 2"),
        ("shl nsw _, C", "shl nuw nsw i8 %x, 1", "shl nuw i8 %x, 1"),
        ("add i64 X, Y", "add i64 %x, %y", "add <2 x i64> %x, %y"),
        ("add <2 x i8> (sub), Y", NEGATED + "add <2 x i8> %n, %y", "ret void"),
        ("zext i1 X to i8", "zext i1 %x to i8", "zext i1 %x to i16"),
        ("load ptr, ptr P", "load i8*, i8** %p, align 8, !tbaa !1", "load i8, ptr %p"),
        ("store X, @g", "store %T %x, %T* @g, align 4", "store ptr @g, ptr %x"),
        ("extractvalue _, 1", "extractvalue {i8, i1} %x, 1", "extractvalue {i8, {i1}} %x, 1, 0"),
        ("atomicrmw add P, 1", "atomicrmw add ptr %p, i8 1 seq_cst", "atomicrmw or ptr %p, i8 1"),
        (
            "call @llvm.ctpop(X)",
            "tail call i8 @llvm.ctpop.i8(i8 %x)",
            "call i8 @llvm.ctpopx(i8 %x)",
        ),
        (
            "call @llvm.memcpy(...)",
            "call void @llvm.memcpy.p0.i8()",
            "call i8 @llvm.memcpy.inline()",
        ),
        ("call @llvm.smax(0, X)", "call i8 @llvm.smax.i8(i8 %x, i8 0)", "call i8 @llvm.smax(i8 0)"),
        (
            "call @g(0, X)",
            'call i8 @g(i8 0, ptr align 4 %x) [ "b"(i8 1) ]',
            "call i8 @g(i8 %x, i8 0)",
        ),
        ("call i8 @g(_, ...)", "call i8 (ptr, ...) @g(ptr %x, i8 1)", "call i8 @g()"),
        ("call @llvm.abs(zext X, _)", TRUNCATED + "call i8 @llvm.abs.i8(i8 %z, i1 0)", "ret void"),
        ("tail call _", "tail call void %x()", "call void %x()"),
        ("zext (oneuse trunc _)", TRUNCATED + "ret i8 %z", TRUNCATED + "ret i1 %t"),
        (
            "zext (oneuse trunc _)",
            TRUNCATED + "call void @llvm.dbg.value(metadata i1 %t) | #dbg_value(i1 %t, !1, !2)",
            TRUNCATED + 'call void @g() [ "deopt"(i1 %t) ]',
        ),
    ],
)
def test_a_shape_matches_the_one_and_not_the_other(shape, yes, no):
    assert has(shape, yes)
    assert not has(shape, no)
    assert parse(str(parse(shape))) == parse(shape)


def test_a_name_means_nothing_in_another_function():
    assert not has("and X, (sub 0, X)", NEGATED + "} | define i8 @g(i8 %n) { | and i8 %n, %x")


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ("and X, (^sbu 0, X)", "the nearest is sub"),
        ("^X & -X", "an opcode is missing"),
        ("and X, ^(sub 0, X", "never closed"),
        ("and X, Y^)", "closes nothing"),
        ("xor (^not X), Y", "write xor X, -1"),
        ("^umin(X, C)", "call @llvm.umin"),
        ("icmp ^Pred X, 0", "leave it out"),
        ("and X, 255 ^--> X", "one side"),
        ("and X^", "takes 2 operands"),
        ("and X, Y^, Z", "takes no more"),
        ("and X ^Y", "a comma"),
        ("and X, ^", "an operand is missing"),
        ("and ^x, Y", "write X"),
        ("icmp eq X, ^nul", "write null"),
        ("icmp ^lt X, 0", "which takes eq"),
        ("and ^nsw X, Y", "no flag of and"),
        ("fadd X, ^0", "write 0.0"),
        ("zext X to ^Y", "a type is missing"),
        ('call @\\"a b\\"(X ^Y)', "a comma"),
        ("zext (" * 8 + "^zext X" + ")" * 8, "8 deep"),
        ("phi " + "(phi), " * 15 + "(^phi)", "16 instructions"),
    ],
)
def test_a_mistake_is_pointed_at(marked, said):
    query = f'lang:ir shape:"{marked}"'
    with pytest.raises(BadQueryError, match=said) as raised:
        parse_query(query.replace("^", ""))
    assert raised.value.position == query.index("^")


TEST = """\
; RUN: opt < %s | FileCheck %s --check-prefixes=CHECK,A
; RUN: opt < %s | FileCheck %s --check-prefixes=CHECK,B
; A-LABEL: @f(
; B-LABEL: @f(
; A-NEXT:    [[TMP1:%.*]] = sub i8 0, [[X:%.*]], !dbg [[DBG1:![0-9]+]]
; B-NEXT:    %[[TMP1:[0-9]+]] = sub i8 1, %[[X:.*]]
; A-NEXT:    [[R:%.*]] = and i8 [[X]], [[TMP1]]{{$}}
; B-NEXT:    %{{.*}} = and i8 %[[X]], %[[TMP1]]
; A-NOT:     [[N:%.*]] = and i8 [[X]], [[TMP1]]
; OLD-NEXT:  [[O:%.*]] = and i8 [[X]], 7
; A-LABEL: @g(
; A-NEXT:    [[S:%.*]] = and i8 [[X]], [[TMP1]]
; A-NEXT:    store i8 [[S]], ptr {{.*}}, align 1
"""


@pytest.mark.parametrize(
    ("shape", "found"),
    [
        ("and X, (sub 0, X)", ["[[R:%.*]] = and i8 [[X]], [[TMP1]]"]),
        ("and X, (oneuse sub 1, X)", ["%{{.*}} = and i8 %[[X]], %[[TMP1]]"]),
        ("and _, 7", []),
        ("store (and), _", ["store i8 [[S]], ptr {{.*}}"]),
    ],
)
def test_check_lines_are_read_by_prefix_and_by_function(shape, found):
    matches = matching(shape, checked_dataflow(TEST), TEST)
    assert [each.removesuffix("{{$}}") for each in matches] == found


def test_the_prefixes_of_one_run_are_read_together():
    text = """; RUN: opt | FileCheck %s --check-prefixes=CHECK,LE
        ; CHECK-LABEL: @f(
        ; LE-NEXT: [[A:%.*]] = mul i8 [[X:%.*]], 3
        ; CHECK-LABEL: @g(
        ; CHECK: call i8 @h()
        ; LE-NEXT: [[B:%.*]] = add i8 [[A]], %1
        ; CHECK-NEXT: [[C:%.*]] = freeze i8 [[B]]
        ; LE-NEXT: indirectbr ptr [[B]], []
    """
    shapes = "freeze (add)", "indirectbr", "add (mul), _", "add (call), _", "freeze (oneuse add)"
    assert [len(matching(each, checked_dataflow(text), text)) for each in shapes] == [1, 1, 0, 0, 0]


def test_one_candidate_cannot_outlast_the_deadline():
    text = "%a = add i8 %x, %x\n%b = add i8 %a, %a\n%c = add i8 %b, %b\n"
    turns_left = [None, None]
    matcher = Matcher(analyze(text).dataflows[Side.CODE], turns_left.pop)
    with pytest.raises(IndexError):
        matcher.match(parse("add (add _, _), (add _, 1)"), 2)


@pytest.mark.parametrize(
    ("check", "shape"),
    [
        ("and i8 %x, %n", "and X, (sub 0, X)"),
        ("= and i8 %x, %n", "and X, (oneuse sub 0, X)"),
        ("{{.*}} and i8 %x, %n", "and X, (sub 0, X)"),
        ("%r  =  and i8 %x, %n", "and X, (sub 0, X)"),
        ("icmp ult <2 x i8> %{{.*}}, zeroinitializer", "icmp ult _, 0"),
        ("shl nuw nsw i8 %n, 3", "shl nsw (sub), 3"),
        ("load volatile i8, ptr @g", "load volatile @g"),
        ("zext i8 %n to i32", "zext (sub) to i32"),
        ("xor", "xor"),
    ],
)
def test_a_check_need_not_name_its_result(check, shape):
    lines = "RUN: opt | FileCheck %s", "CHECK: %n = sub i8 0, %x", "CHECK: ret i8 %x"
    text = "".join(f"; {each}\n" for each in (*lines, f"CHECK: {check}", "CHECK: ret void"))
    (found,) = matching(shape, checked_dataflow(text), text)
    assert check.endswith(found)


@pytest.mark.parametrize("checks", [["add i8 %x, 1"], ["define i8 @f", "add"], ["@f(", "add"]])
def test_a_type_or_a_function_s_head_shows_that_checks_are_of_ir(checks):
    text = "; RUN: opt | FileCheck %s\n" + "".join(f"; CHECK: {each}\n" for each in checks)
    assert len(matching("add", checked_dataflow(text), text)) == 1


def test_checks_of_assembly_hold_no_instructions():
    checks = "add x0, x1, 1", "call f", "ret", "xor", "add { z0.s }, z1", "call qword ptr [rax]"
    checks += ("[[R:r[0-9]+]] = and(r1,#-4)",)
    text = "; RUN: llc | FileCheck %s\n" + "".join(f"; CHECK: {each}\n" for each in checks)
    assert checked_dataflow(text) is None


@pytest.mark.parametrize(
    "pasted",
    [
        "%n = sub nsw i8 0, %x\n%r = and i8 %n, %x",
        "  %n = sub nsw i8 0, %x ; negate   %r = and i8 %n, %x, !dbg !7   ret i8 %r",
        "define i8 @f(i8 %x) { entry: %n = sub nsw i8 0, %x %r = and i8 %n, %x ret i8 %r }",
        "%n = sub nsw i8 0, %x  %r = and i8 %n, %x  call void @use(i8 %r)",
        "+  %n = sub nsw i8 0, %x +  %r = and i8 %n, %x",
        "; CHECK: [[N:%.*]] = sub nsw i8 0, [[X:%.*]] ; CHECK: [[R:%.*]] = and i8 [[N]], [[X]]",
    ],
)
def test_pasted_lines_become_a_shape(pasted):
    assert str(shape_of_pasted(pasted)) == "and (sub nsw 0, X), X"


def test_a_pasted_loop_ends():
    loop = "%p = phi i8 [0, %a], [%i, %b] %i = add i8 %p, 1"
    assert str(shape_of_pasted(loop)) == "add (phi 0, X), 1"


def test_every_instruction_has_the_shape_that_is_written_from_it():
    count = 0
    for file in sorted(public_ir().rglob("*.ll")):
        flow = analyze(file.read_text(errors="replace")).dataflows.get(Side.CODE)
        for at in range(len(flow) if flow else 0):
            if shape := shape_at(flow, at):
                assert at in Matcher(flow).candidates(shape)
                assert Matcher(flow).match(parse(str(shape)), at) is not None, (file, str(shape))
                count += 1
    assert count > 1000


@pytest.mark.parametrize(
    ("code", "shapes"),
    [
        ("m_c_And(m_Neg(m_Value(X)), m_Deferred(X))", ["and (sub 0, X), X"]),
        ("m_OneUse(m_NSWShl(m_Value(), /* by */ m_APInt(By)))", ["oneuse shl nsw _, C1"]),
        ("m_Shr(m_Specific(I.getOperand(0)), m_One())", ["lshr %0, 1", "ashr %0, 1"]),
        ("m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(C), m_Zero())", ["icmp eq %C, 0"]),
        ("m_Intrinsic<Intrinsic::usub_sat>(m_Value(A))", ["call @llvm.usub.sat(A, ...)"]),
        ("m_Add(const LHS &L, const RHS &R)", []),
        ("m_FCmp(P, m_Value(A), m_Zero())", ["fcmp A, 0.0"]),
        ("m_Shuffle(m_Value(), m_Poison(), m_Mask(M))", ["shufflevector _, poison, _"]),
        ("m_Value(X)", []),
    ],
)
def test_the_shapes_of_a_pattern_match_expression(code, shapes):
    found = [each for e in expressions_in(f"if (match(V, {code})) {{}}") for each in e.shapes]
    assert list(map(str, found)) == shapes
    assert [str(parse(each)) for each in shapes] == shapes


@pytest.mark.parametrize(
    ("sought", "written", "is_like"),
    [
        ("and X, (sub 0, X)", "icmp _, (and (sub 0, A), A)", True),
        ("and X, (sub 0, X)", "and (sub 0, A), B", False),
        ("and X, (sub 0, X)", "and (sub 0, _), _", False),
        ("shl nsw X, 3", "shl A, C1", True),
        ("shl X, C", "shl A, B", False),
        ("icmp slt X, 0", "icmp sgt 0, A", True),
        ("icmp slt X, 0", "icmp eq A, 0", False),
    ],
)
def test_a_matcher_is_like_a_shape_that_it_holds(sought, written, is_like):
    assert occurs_in(parse(sought), parse(written)) == is_like


@pytest.mark.parametrize(
    ("matcher", "fitting", "others"),
    [
        ("m_SignMask()", [-128, 128, -(2**31)], [-1, 0, 1]),
        ("m_MaxSignedValue()", [127], [0, -1]),
        ("m_Power2(C)", [1, 8, -128], [0, 3, -1]),
        ("m_NegatedPower2()", [-1, -8], [0, 8, -3]),
        ("m_LowBitMask()", [1, 7, -1], [0, 6]),
        ("m_Negative()", [-1, 255], [0, 1]),
        ("m_NonNegative()", [0, 5], [-1]),
        ("m_APInt(C)", [-1, 0, 3], []),
    ],
)
def test_a_matcher_of_particular_constants_must_fit_the_number(matcher, fitting, others):
    (written,) = next(expressions_in(f"m_Xor(m_Value(X), {matcher})")).shapes
    assert [n for n in fitting + others if occurs_in(parse(f"xor X, {n}"), written)] == fitting
