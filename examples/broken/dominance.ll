; %doubled exists only on the path through %if.then, but %if.end uses it on both.
define i64 @double_if(i1 %wanted, i64 %n) {
entry:
  br i1 %wanted, label %if.then, label %if.end
if.then:
  %doubled = mul i64 %n, 2
  br label %if.end
if.end:
  %result = add i64 %doubled, 1
  ret i64 %result
}
