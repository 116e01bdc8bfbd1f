; RUN: opt -passes=mem2reg -S %s | FileCheck %s

; CHECK-LABEL: define i64 @count_up(
; CHECK-NOT:     alloca
; CHECK:       for.cond:
; CHECK-NEXT:    [[I:%.*]] = phi i64 [ 1, %entry ], [ [[NEXT:%.*]], %for.inc ]
; CHECK:       for.inc:
; CHECK-NEXT:    [[NEXT]] = add i64 [[I]], 1
; The counter of a loop leaves the stack and becomes a PHI.
define i64 @count_up(i64 %n) {
entry:
  %i.addr = alloca i64
  store i64 1, ptr %i.addr
  br label %for.cond
for.cond:
  %i.val = load i64, ptr %i.addr
  %in.range = icmp sle i64 %i.val, %n
  br i1 %in.range, label %for.body, label %for.end
for.body:
  call void @tally_print(i64 %i.val)
  br label %for.inc
for.inc:
  %next = add i64 %i.val, 1
  store i64 %next, ptr %i.addr
  br label %for.cond
for.end:
  ret i64 %i.val
}

declare void @tally_print(i64)
