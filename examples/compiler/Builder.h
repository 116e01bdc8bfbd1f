#ifndef TALLY_BUILDER_H
#define TALLY_BUILDER_H

#include <map>
#include <ostream>
#include <string>

namespace tally {

/// An operand of type i64, as it is spelled in IR: `%sum` or `42`.
struct Value {
  std::string Spelling;
};

/// A basic block. It can be branched to before it is placed.
struct Block {
  std::string Name;
};

/// Writes the body of one function as text, an instruction at a time.
class Builder {
public:
  explicit Builder(std::ostream &Out) : Out(Out) {}

  Block createBlock(const std::string &Stem);

  /// Makes \p Next the block that receives instructions.
  void place(const Block &Next);

  /// Emits an instruction and names its result after \p Stem.
  Value emit(const std::string &Stem, const std::string &Instruction);

  /// Emits an instruction that has no result.
  void emit(const std::string &Instruction);

  /// Ends the block with a jump.
  void branch(const Block &Target);

  /// Ends the block with a choice.
  void branch(const Value &Condition, const Block &IfTrue, const Block &IfFalse);

  Value load(const std::string &Variable);
  void store(const Value &Stored, const std::string &Variable);

private:
  /// Returns \p Stem the first time, then `Stem1`, `Stem2` and so on.
  std::string uniqueName(const std::string &Stem);

  std::ostream &Out;
  std::map<std::string, unsigned> Uses;
};

} // namespace tally

#endif
