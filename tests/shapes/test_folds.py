"""A fold is found though it is spread over several `match` calls."""

import re

import pytest

from app.query_language.shapes import shape_query
from indexer.languages.shapes.folds import folds_in
from tests.asking import page

SOURCE = """\
Instruction *Combiner::visitSub(BinaryOperator &I) {
  Value *Op0 = I.getOperand(0), *Op1 = I.getOperand(1);
  if (match(Op1, m_And(m_Value(A), m_Value(B))) &&
      match(Op0, m_c_Or(m_Specific(A), m_Specific(B))))
    return a();
  if (match(Op0, m_Shl(m_Value(A), m_APInt(C1)))) {
    if (match(I.getOperand(1), m_Shl(m_Specific(A), m_APInt(C2)))) return b();
  }
  if (match(Op0, m_Mul(m_Value(), m_Value())) || match(Op1, m_UDiv(m_Value(), m_Value())))
    return c();
  if (match(Op0, m_Trunc(m_Value())) && !match(Op1, m_Trunc(m_Value()))) return d();
  if (match(&I, m_BinOp(m_ZExt(m_Value(A)), m_SExt(m_Deferred(A))))) return e();
  if (!match(Op0, m_Add(m_Value(A), m_Value(B))))
    return nullptr;
  if (B == Op1) return f();
}
Value *simplifyAndInst(Value *L, Value *R, const Query &Q) {
  if (match(L, m_c_Or(m_Specific(R), m_Value()))) return R;
}
bool isOdd(Value *V) {
  if (match(V, m_SRem(m_Value(X), m_One())) && match(X, m_Not(m_Value()))) return true;
}
Instruction *Combiner::visitSubscript(Instruction &I) {
  if (match(I.getOperand(0), m_FNeg(m_Value()))) return g();
}
"""


@pytest.fixture(scope="module")
def client(client_of):
    return client_of({"Fold.cpp": SOURCE})


def listed(client, shape):
    return page(client, "/fragment/matchers", q=f'shape:"{shape}"')


@pytest.mark.parametrize(
    ("shape", "lines"),
    [
        ("sub (or X, Y), (and X, Y)", [[3, 4]]),
        ("sub (or X, Y), (and Y, X)", [[3, 4]]),
        ("sub (and X, Y), (or X, Y)", []),
        ("add (or X, Y), (and X, Y)", []),
        ("sub (shl X, C1), (shl X, C2)", [[6, 7]]),
        ("sub (shl X, C), (shl X, C)", [[6, 7]]),
        ("sub (shl), _", [[6]]),
        ("sub _, (udiv)", [[9]]),
        ("sub (mul), (udiv)", []),
        ("sub (trunc), (trunc)", []),
        ("sub (zext X), (sext X)", [[12]]),
        ("sub (add X, Y), Y", [[13, 15]]),
        ("and X, (or X, Y)", [[18]]),
        ("srem (xor X, -1), 1", [[21]]),
        ("sub (fneg), _", []),
        ("or X, Y", [[4], [18]]),
    ],
)
def test_the_calls_that_hold_together_are_one_expression(client, shape, lines):
    hits = listed(client, shape).all(".hits")
    assert [[int(e.attributes["data-line"]) for e in hit.all("code")] for hit in hits] == lines


def test_without_an_expression_the_visitor_and_looser_shapes_are_offered(client):
    offered = listed(client, "sub (mul X, Y), (udiv X, Y)")
    assert [each.attributes["href"] for each in offered.all(".visitor")] == ["/xref/p/Fold.cpp#1"]
    shapes = "sub (mul _, _), _", "sub _, (udiv _, _)", "mul X, Y", "udiv X, Y"
    assert [each.text for each in offered.all(".shape")] == [f'shape:"{each}"' for each in shapes]
    assert ". Some have a part" in offered.words


OR, AND = "match(Op0, m_Or(m_Value(), m_Value()))", "match(Op1, m_And(m_Value(), m_Value()))"
FIRST, SECOND, BOTH = "sub (or _, _), _", "sub _, (and _, _)", "sub (or _, _), (and _, _)"


@pytest.mark.parametrize(
    ("body", "shapes"),
    [
        ("switch (k) { case 1: if (!OR) break; if (AND) f(); }", [FIRST, BOTH]),
        (
            "switch (k) { case 1: if (!OR) break; f(); break; case 2: if (AND) f(); }",
            [FIRST, SECOND],
        ),
        ("switch (k) { case 1: if (!OR) break; default: if (AND) f(); }", [FIRST, SECOND]),
        ("if (!OR) return 0; switch (k) { case 1: if (AND) f(); }", [FIRST, BOTH]),
        ("if (!OR) return 0; again: if (AND) f();", [FIRST, SECOND]),
        ("if (Flag) if (!OR) return 0; if (AND) f();", [FIRST, SECOND]),
        ("if (Flag) f(); else if (!OR) return 0; if (AND) f();", [FIRST, SECOND]),
        ("for (Use &U : Uses) if (!OR) continue; if (AND) f();", [FIRST, SECOND]),
        ("{ Value *Op1 = M->getOperand(1); if (AND) f(); } if (OR) f();", [FIRST]),
        ("{ Value *X, *Op1; if (AND) f(); }", []),
        ("{ auto [Op0, Op1] = split(M); if (OR && AND) f(); }", []),
        ("auto F = [&](Value *Op0) { if (OR) f(); }; if (OR && AND) f();", [BOTH]),
        ("for (Value *Op0 : M->operands()) if (OR) f(); if (AND) f();", [SECOND]),
        ("if (auto *Op0 = inner(M)) { if (OR) f(); }", []),
        ("if (AND) f(); Op0 = Other; if (OR) f();", [SECOND]),
        (
            "{ Value *Op0 = I.getOperand(1); if (OR) f(); } if (OR) f();",
            ["sub _, (or _, _)", FIRST],
        ),
    ],
)
def test_a_guard_and_an_operand_count_only_within_their_scopes(body, shapes):
    text = f"""Value *visitSub(BinaryOperator &I) {{
      Value *Op0 = I.getOperand(0), *Op1 = I.getOperand(1);
      {body.replace("OR", OR).replace("AND", AND)}
    }}"""
    folds = folds_in(text, 0, len(text), "visitSub")
    found = [shape_query(shape) for fold in folds for shape in fold.shapes]
    assert [re.sub(r"%\d", "_", each) for each in found] == [f'shape:"{e}"' for e in shapes]
