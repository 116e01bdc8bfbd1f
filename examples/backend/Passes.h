#pragma once

#include "IR/Instructions.h"

namespace tally {

/// Turns the stack slots that are only loaded and stored into values.
struct PromotePass {
  bool run(Function &F);
};

} // namespace tally
