declare void @tally_print(i64)

define i64 @sum_of_squares(i64 %n) {
entry:
  %n.addr = alloca i64
  store i64 %n, ptr %n.addr
  %i.addr = alloca i64
  store i64 0, ptr %i.addr
  %total.addr = alloca i64
  store i64 0, ptr %total.addr
  %n.val = load i64, ptr %n.addr
  store i64 1, ptr %i.addr
  br label %for.cond
for.cond:
  %i.val = load i64, ptr %i.addr
  %in.range = icmp sle i64 %i.val, %n.val
  br i1 %in.range, label %for.body, label %for.end
for.body:
  %total.val = load i64, ptr %total.addr
  %i.val1 = load i64, ptr %i.addr
  %i.val2 = load i64, ptr %i.addr
  %product = mul i64 %i.val1, %i.val2
  %sum = add i64 %total.val, %product
  store i64 %sum, ptr %total.addr
  %total.val1 = load i64, ptr %total.addr
  call void @tally_print(i64 %total.val1)
  br label %for.inc
for.inc:
  %next = add i64 %i.val, 1
  store i64 %next, ptr %i.addr
  br label %for.cond
for.end:
  %total.val2 = load i64, ptr %total.addr
  ret i64 %total.val2
}
