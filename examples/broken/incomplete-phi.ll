; %for.cond has two predecessors, and its PHI forgets the back edge.
define i64 @count_to(i64 %n) {
entry:
  br label %for.cond
for.cond:
  %i = phi i64 [ 1, %entry ]
  %in.range = icmp sle i64 %i, %n
  br i1 %in.range, label %for.inc, label %for.end
for.inc:
  %next = add i64 %i, 1
  br label %for.cond
for.end:
  ret i64 %i
}
