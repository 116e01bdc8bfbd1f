; A comma is missing. LLVM stops there, but every name is still a link.
define i64 @cube(i64 %n) {
entry:
  %square = mul i64 %n %n
  %cube = mul i64 %square, %n
  ret i64 %cube
}
