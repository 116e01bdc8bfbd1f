#include "IR/Instructions.h"
#include "Intrinsics.inc" // generated from Intrinsics.td

namespace tally {

namespace ISD {
/// The operations of the selection graph.
enum Opcode { CALL, SMAX, VECREDUCE_ADD };
} // namespace ISD

/// The node that stands for a call of an intrinsic.
ISD::Opcode lowerIntrinsic(const CallInst &Call) {
  switch (Call.IntrinsicID) {
  case Intrinsic::smax:
    return ISD::SMAX;
  case Intrinsic::vector_reduce_add:
    return ISD::VECREDUCE_ADD;
  default:
    return ISD::CALL;
  }
}

} // namespace tally
