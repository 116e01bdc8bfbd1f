// A few checks, with LLVM's messages, so that the findings in broken/ lead here.
#include "Instructions.h"

namespace tally {

class Verifier {
  void Check(bool Holds, const char *Message);

  void visitInstruction(Instruction &I) {
    for (Instruction *Operand : I.Operands) {
      Check(Operand != &I, "Only PHI nodes may reference their own value!");
      Check(Operand->dominates(I), "Instruction does not dominate all uses!");
    }
  }

  void visitPHINode(PHINode &Phi) {
    Check(Phi.Operands.size() == Phi.Predecessors,
          "PHINode should have one entry for each predecessor of its "
          "parent basic block!");
  }

  void visitStoreInst(StoreInst &Store) {
    Check(Store.Operands.size() == 2, "A store needs a value and an address");
    visitInstruction(Store);
  }
};

} // namespace tally
