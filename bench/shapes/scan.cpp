// Matches twenty shapes with PatternMatch, in the files that standard input lists.
// It prints "shape", "file", "parsed" and "match" lines. With an argument, it prints that module.

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SourceMgr.h"
#include <iostream>

using namespace llvm;
using namespace PatternMatch;

static Value *X, *Y;
static const APInt *C;

// PatternMatch lets poison lanes pass in m_Zero and m_AllOnes, and a shape does not.
struct Number {
  int64_t Wanted;
  template <typename T> bool match(T *V) {
    const APInt *Found;
    return PatternMatch::match(V, m_APInt(Found)) &&
           (Found->trySExtValue() == Wanted || (Wanted >= 0 && *Found == uint64_t(Wanted)));
  }
};

template <typename L, typename R> struct Compare {
  ICmpInst::Predicate Wanted;
  L Left;
  R Right;
  template <typename T> bool match(T *V) {
    auto *I = dyn_cast<ICmpInst>(V);
    return I && ((I->getPredicate() == Wanted && Left.match(I->getOperand(0)) &&
                  Right.match(I->getOperand(1))) ||
                 (I->getSwappedPredicate() == Wanted && Left.match(I->getOperand(1)) &&
                  Right.match(I->getOperand(0))));
  }
};
template <typename L, typename R> Compare(ICmpInst::Predicate, L, R) -> Compare<L, R>;

// PatternMatch does not go back into an operand that has matched, so each order is written out.
#define SHAPE(TEXT, TEST) {TEXT, [](Instruction *I) -> bool { return TEST; }}
#define IS(...) match(I, __VA_ARGS__)
static const std::pair<const char *, bool (*)(Instruction *)> Shapes[] = {
    SHAPE("and X, (sub 0, X)", IS(m_c_And(m_Value(X), m_Sub(Number{0}, m_Deferred(X))))),
    SHAPE("select (icmp slt X, 0), (sub 0, X), X",
          IS(m_Select(Compare{ICmpInst::ICMP_SLT, m_Value(X), Number{0}},
                      m_Sub(Number{0}, m_Deferred(X)), m_Deferred(X)))),
    SHAPE("and X, (add X, -1)", IS(m_c_And(m_Value(X), m_c_Add(m_Deferred(X), Number{-1})))),
    SHAPE("xor (xor X, -1), -1", IS(m_c_Xor(m_c_Xor(m_Value(), Number{-1}), Number{-1}))),
    SHAPE("lshr (shl X, C), C",
          IS(m_LShr(m_Shl(m_Value(), m_CombineAnd(m_APInt(C), m_Value(Y))), m_Deferred(Y)))),
    SHAPE("or (shl X, C1), (lshr X, C2)",
          IS(m_c_Or(m_Shl(m_Value(X), m_APInt(C)), m_LShr(m_Deferred(X), m_APInt(C))))),
    SHAPE("zext (oneuse trunc _)", IS(m_ZExt(m_OneUse(m_Trunc(m_Value()))))),
    SHAPE("shl nsw _, C", IS(m_NSWShl(m_Value(), m_APInt(C)))),
    SHAPE("icmp eq (and X, C), 0",
          IS(Compare{ICmpInst::ICMP_EQ, m_c_And(m_Value(), m_APInt(C)), Number{0}})),
    SHAPE("icmp ult (add X, C1), C2",
          IS(Compare{ICmpInst::ICMP_ULT, m_c_Add(m_Value(), m_APInt(C)), m_APInt(C)})),
    SHAPE("and X, 255", IS(m_c_And(m_Value(), Number{255}))),
    SHAPE("mul i64 (sext X), (sext Y)",
          I->getType()->isIntegerTy(64) && IS(m_Mul(m_SExt(m_Value()), m_SExt(m_Value())))),
    SHAPE("call @llvm.ctpop(X)", IS(m_Intrinsic<Intrinsic::ctpop>(m_Value()))),
    SHAPE("call @llvm.umin((sub X, Y), X)",
          IS(m_Intrinsic<Intrinsic::umin>(m_Sub(m_Value(X), m_Value()), m_Deferred(X))) ||
              IS(m_Intrinsic<Intrinsic::umin>(m_Value(X), m_Sub(m_Deferred(X), m_Value())))),
    SHAPE("extractvalue (call @llvm.umul.with.overflow(X, Y)), 1",
          IS(m_ExtractValue<1>(m_Intrinsic<Intrinsic::umul_with_overflow>(m_Value(), m_Value())))),
    SHAPE("fadd (fmul X, Y), Z", IS(m_c_FAdd(m_FMul(m_Value(), m_Value()), m_Value()))),
    SHAPE("fdiv 1.0, X", IS(m_FDiv(m_FPOne(), m_Value()))),
    SHAPE("select X, true, Y", I->getType()->isIntOrIntVectorTy(1) &&
                                   IS(m_Select(m_Value(), Number{1}, m_Value()))),
    SHAPE("store (add (load P), C), P",
          isa<StoreInst>(I) &&
              match(I->getOperand(0), m_c_Add(m_Load(m_Specific(I->getOperand(1))), m_APInt(C)))),
    SHAPE("sub X, (mul (sdiv X, Y), Y)",
          IS(m_Sub(m_Value(X), m_c_Mul(m_SDiv(m_Deferred(X), m_Value(Y)), m_Deferred(Y))))),
};

static std::unique_ptr<Module> parse(StringRef Path, LLVMContext &Context) {
  SMDiagnostic Error;
  auto KeepLayout = [](StringRef, StringRef) { return std::nullopt; };
  return parseAssemblyFileWithIndexNoUpgradeDebugInfo(Path, Error, Context, nullptr, KeepLayout).Mod;
}

int main(int Count, char **Arguments) {
  if (Count > 1) {
    LLVMContext Context;
    outs() << *parse(Arguments[1], Context);
    return 0;
  }
  for (auto &[Text, Matches] : Shapes)
    outs() << "shape\t" << Text << '\n';
  for (std::string Path; std::getline(std::cin, Path);) {
    (outs() << "file\t" << Path << '\n').flush();
    LLVMContext Context;
    if (auto Parsed = parse(Path, Context)) {
      outs() << "parsed\t" << Path << '\n';
      for (Function &F : *Parsed)
        for (Instruction &I : instructions(F))
          for (auto &[Text, Matches] : Shapes)
            if (Matches(&I)) {
              F.printAsOperand(outs() << "match\t" << Text << '\t', false);
              outs() << '\n';
            }
    }
  }
}
