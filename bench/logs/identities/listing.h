// Prints each function that a pass has changed, with a number for each block and instruction that
// stands for its identity in memory.
#pragma once
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Support/raw_ostream.h"
#include <list>
#include <map>

namespace identities {
using namespace llvm;

inline unsigned Count;
inline auto &Numbers = *new DenseMap<const void *, unsigned>;
inline auto &Listed = *new std::map<std::string, std::string>;

struct Watch final : CallbackVH {
  using CallbackVH::CallbackVH;
  void deleted() override {
    Numbers.erase(getValPtr());
    CallbackVH::deleted();
  }
};
inline auto &Watches = *new std::list<Watch>;

inline unsigned numberOf(const Value &V) {
  auto [Entry, IsNew] = Numbers.try_emplace(&V, Count);
  if (IsNew) {
    ++Count;
    Watches.emplace_back(const_cast<Value *>(&V));
  }
  return Entry->second;
}

inline void announce(StringRef Pass, StringRef Function) {
  outs() << "PASS " << Pass << "\t" << Function << "\n";
}

inline void list(StringRef Name, const std::string &Listing) {
  std::string &Last = Listed[Name.str()];
  if (Last != Listing)
    outs() << "FUNCTION " << Name << "\n" << Listing << "\nEND\n";
  Last = Listing;
}

inline void list(const Function &F) {
  std::string Listing;
  raw_string_ostream Out(Listing);
  for (const BasicBlock &Block : F) {
    Out << " b" << numberOf(Block);
    for (const Instruction &I : Block)
      Out << " " << numberOf(I);
  }
  if (!F.empty())
    Out << "\n" << F;
  list(F.getName(), Out.str());
}

inline void list(const Module &M) {
  for (const Function &F : M)
    list(F);
  for (auto &[Name, Listing] : Listed)
    if (!M.getFunction(Name))
      list(Name, "");
}
} // namespace identities
