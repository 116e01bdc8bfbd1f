define i32 @no_in_ir() {
  ret i32 0
}
