#include "Builder.h"

namespace tally {

std::string Builder::uniqueName(const std::string &Stem) {
  unsigned Earlier = Uses[Stem]++;
  return Earlier ? Stem + std::to_string(Earlier) : Stem;
}

Block Builder::createBlock(const std::string &Stem) { return {uniqueName(Stem)}; }

void Builder::place(const Block &Next) { Out << Next.Name << ":\n"; }

Value Builder::emit(const std::string &Stem, const std::string &Instruction) {
  Value Result{"%" + uniqueName(Stem)};
  emit(Result.Spelling + " = " + Instruction);
  return Result;
}

void Builder::emit(const std::string &Instruction) { Out << "  " << Instruction << '\n'; }

void Builder::branch(const Block &Target) { emit("br label %" + Target.Name); }

void Builder::branch(const Value &Condition, const Block &IfTrue, const Block &IfFalse) {
  emit("br i1 " + Condition.Spelling + ", label %" + IfTrue.Name + ", label %" + IfFalse.Name);
}

Value Builder::load(const std::string &Variable) {
  return emit(Variable + ".val", "load i64, ptr %" + Variable + ".addr");
}

void Builder::store(const Value &Stored, const std::string &Variable) {
  emit("store i64 " + Stored.Spelling + ", ptr %" + Variable + ".addr");
}

} // namespace tally
