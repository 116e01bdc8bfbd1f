#ifndef TALLY_AST_H
#define TALLY_AST_H

#include "Builder.h"

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace tally {

/// The runtime function that prints a number and a newline.
inline constexpr const char *PrintFunction = "tally_print";

/// Anything that yields a 64-bit integer. Tally has no other type.
class Expr {
public:
  virtual ~Expr() = default;

  /// Emits the code that computes this expression, and returns its result.
  virtual Value emit(Builder &B) const = 0;
};

using ExprPtr = std::shared_ptr<const Expr>;

class Number final : public Expr {
public:
  explicit Number(std::int64_t Amount) : Amount(Amount) {}
  Value emit(Builder &B) const override;

private:
  std::int64_t Amount;
};

class Variable final : public Expr {
public:
  explicit Variable(std::string Name) : Name(std::move(Name)) {}
  Value emit(Builder &B) const override;

private:
  std::string Name;
};

/// Arithmetic that wraps around on overflow.
class Binary final : public Expr {
public:
  enum class Operator { Add, Multiply };

  Binary(Operator Op, ExprPtr Left, ExprPtr Right)
      : Op(Op), Left(std::move(Left)), Right(std::move(Right)) {}
  Value emit(Builder &B) const override;

private:
  Operator Op;
  ExprPtr Left, Right;
};

/// Anything that is run for its effect.
class Stmt {
public:
  virtual ~Stmt() = default;

  /// Emits this statement, and leaves \p B in the block where the next one goes.
  virtual void emit(Builder &B) const = 0;
};

using StmtPtr = std::shared_ptr<const Stmt>;

class Assign final : public Stmt {
public:
  Assign(std::string Name, ExprPtr Source) : Name(std::move(Name)), Source(std::move(Source)) {}
  void emit(Builder &B) const override;

private:
  std::string Name;
  ExprPtr Source;
};

class Print final : public Stmt {
public:
  explicit Print(ExprPtr Shown) : Shown(std::move(Shown)) {}
  void emit(Builder &B) const override;

private:
  ExprPtr Shown;
};

/// Runs its body with the counter at 1, 2 and so on, up to and including the limit.
class For final : public Stmt {
public:
  For(std::string Counter, ExprPtr Limit, std::vector<StmtPtr> Body)
      : Counter(std::move(Counter)), Limit(std::move(Limit)), Body(std::move(Body)) {}
  void emit(Builder &B) const override;

private:
  std::string Counter;
  ExprPtr Limit;
  std::vector<StmtPtr> Body;
};

/// A function of one parameter. Its variables start at zero.
struct Function {
  std::string Name;
  std::string Parameter;
  std::vector<std::string> Variables;
  std::vector<StmtPtr> Body;
  ExprPtr Result;
};

/// Writes a module that defines \p F and declares the runtime.
void emitModule(const Function &F, std::ostream &Out);

} // namespace tally

#endif
