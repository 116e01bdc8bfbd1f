"""A fold is found though it is spread over several `match` calls."""

import pytest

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
