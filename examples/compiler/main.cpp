#include "AST.h"

#include <iostream>

using namespace tally;

static ExprPtr variable(const char *Name) { return std::make_shared<Variable>(Name); }

/// Tally has no parser, so its one program is built by hand:
///
///     sum_of_squares(n):
///       for i to n:
///         total = total + i * i
///         print total
///       return total
static Function sumOfSquares() {
  auto Square = std::make_shared<Binary>(Binary::Operator::Multiply, variable("i"), variable("i"));
  auto Sum = std::make_shared<Binary>(Binary::Operator::Add, variable("total"), Square);
  std::vector<StmtPtr> Body = {std::make_shared<Assign>("total", Sum),
                               std::make_shared<Print>(variable("total"))};
  auto Loop = std::make_shared<For>("i", variable("n"), Body);
  return {"sum_of_squares", "n", {"i", "total"}, {Loop}, variable("total")};
}

int main() {
  emitModule(sumOfSquares(), std::cout);
  return 0;
}
