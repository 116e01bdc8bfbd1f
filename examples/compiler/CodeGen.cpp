#include "AST.h"

namespace tally {

Value Number::emit(Builder &) const { return {std::to_string(Amount)}; }

Value Variable::emit(Builder &B) const { return B.load(Name); }

Value Binary::emit(Builder &B) const {
  Value L = Left->emit(B);
  Value R = Right->emit(B);
  std::string Operands = " i64 " + L.Spelling + ", " + R.Spelling;
  if (Op == Operator::Add)
    return B.emit("sum", "add" + Operands);
  return B.emit("product", "mul" + Operands);
}

void Assign::emit(Builder &B) const { B.store(Source->emit(B), Name); }

void Print::emit(Builder &B) const {
  Value Argument = Shown->emit(B);
  B.emit(std::string("call void @") + PrintFunction + "(i64 " + Argument.Spelling + ")");
}

void For::emit(Builder &B) const {
  Block Condition = B.createBlock("for.cond");
  Block Loop = B.createBlock("for.body");
  Block Step = B.createBlock("for.inc");
  Block End = B.createBlock("for.end");

  // The limit is computed once, so the body cannot move it.
  Value Last = Limit->emit(B);
  B.store(Number(1).emit(B), Counter);
  B.branch(Condition);

  B.place(Condition);
  Value Current = B.load(Counter);
  Value InRange = B.emit("in.range", "icmp sle i64 " + Current.Spelling + ", " + Last.Spelling);
  B.branch(InRange, Loop, End);

  B.place(Loop);
  for (const StmtPtr &S : Body)
    S->emit(B);
  B.branch(Step);

  B.place(Step);
  B.store(B.emit("next", "add i64 " + Current.Spelling + ", 1"), Counter);
  B.branch(Condition);

  B.place(End);
}

/// Gives a variable its slot on the stack. LLVM's mem2reg pass takes it away again.
static void allocate(Builder &B, const std::string &Name, const Value &Initial) {
  B.emit(Name + ".addr", "alloca i64");
  B.store(Initial, Name);
}

void emitModule(const Function &F, std::ostream &Out) {
  Out << "declare void @" << PrintFunction << "(i64)\n\n";
  Out << "define i64 @" << F.Name << "(i64 %" << F.Parameter << ") {\n";

  Builder B(Out);
  B.place(B.createBlock("entry"));
  allocate(B, F.Parameter, {"%" + F.Parameter});
  for (const std::string &Name : F.Variables)
    allocate(B, Name, Number(0).emit(B));
  for (const StmtPtr &S : F.Body)
    S->emit(B);
  B.emit("ret i64 " + F.Result->emit(B).Spelling);
  Out << "}\n";
}

} // namespace tally
