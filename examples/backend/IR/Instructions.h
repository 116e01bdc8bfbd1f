#pragma once

#include <vector>

namespace tally {

struct Instruction {
  std::vector<Instruction *> Operands;
  bool dominates(const Instruction &User) const;
};

/// Writes its first operand to the address that is its second.
struct StoreInst : Instruction {};

/// Takes the operand that belongs to the block that control came from.
struct PHINode : Instruction {
  unsigned Predecessors;
};

struct CallInst : Instruction {
  unsigned IntrinsicID;
};

struct Function {
  std::vector<Instruction *> Body;
};

} // namespace tally
