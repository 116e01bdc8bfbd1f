// The intrinsics that Tally's back end knows.

/// A function that the back end lowers itself.
class Intrinsic<int arity> {
  int Arity = arity;
}

/// The larger of two signed integers.
def int_smax : Intrinsic<2>;

/// One intrinsic for each operation on the lanes of a vector.
multiclass Reductions {
  foreach operation = ["add", "mul"] in
    def _ # operation : Intrinsic<1>;
}

defm int_vector_reduce : Reductions;
