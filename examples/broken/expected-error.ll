; RUN: not llvm-as %s -o /dev/null 2>&1 | FileCheck %s

; CHECK: Only PHI nodes may reference their own value!
; A test of the verifier: this error is what it is for.
define i64 @feeds_itself() {
entry:
  %next = add i64 %next, 1
  ret i64 %next
}
