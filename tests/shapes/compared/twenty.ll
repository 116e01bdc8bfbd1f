; Each shape of the benchmark, beside near misses.

define void @bits(i64 %x, i64 %y, i8 %b, <2 x i8> %v) {
  %neg = sub i64 0, %x
  %lowest = and i64 %neg, %x
  %other = and i64 %neg, %y
  %negative = icmp sgt i64 0, %x
  %abs = select i1 %negative, i64 %neg, i64 %x
  %nabs = select i1 %negative, i64 %x, i64 %neg
  %less = add i64 -1, %x
  %cleared = and i64 %x, %less
  %not = xor <2 x i8> %v, <i8 255, i8 -1>
  %twice = xor <2 x i8> splat (i8 -1), %not
  %lane = xor <2 x i8> %not, <i8 -1, i8 poison>
  %up = shl nuw nsw i64 %x, 8
  %down = lshr i64 %up, 8
  %further = lshr i64 %up, 9
  %high = lshr i64 %x, 56
  %rotated = or i64 %high, %up
  %byte = and i8 %b, -1
  %all = and i64 %x, -1
  %none = icmp eq i8 0, %byte
  %within = icmp ugt i64 7, %less
  %either = select i1 %none, i1 true, i1 %within
  %one = select i1 %none, i8 1, i8 %b
  ret void
}

define void @others(i64 %x, i64 %y, float %f, ptr %p, ptr %q) {
  %once = trunc i64 %x to i8
  %often = trunc i64 %x to i16
  %1 = zext i8 %once to i32
  %2 = zext i16 %often to i32
  %3 = sext i16 %often to i64
  %4 = mul i64 %3, %3
  %5 = sext i16 %often to i32
  %6 = mul i32 %5, %5
  %count = call i64 @llvm.ctpop.i64(i64 %x)
  %difference = sub i64 %x, %y
  %least = call i64 @llvm.umin.i64(i64 %x, i64 %difference)
  %pair = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %x, i64 %y)
  %product = extractvalue { i64, i1 } %pair, 0
  %overflow = extractvalue { i64, i1 } %pair, 1
  %square = fmul float %f, %f
  %sum = fadd fast float %f, %square
  %inverse = fdiv float 0x3FF0000000000000, %f
  %old = load i64, ptr %p
  %new = add i64 %old, 1
  store i64 %new, ptr %p
  store i64 %new, ptr %q
  %quotient = sdiv i64 %x, %y
  %whole = mul i64 %y, %quotient
  %remainder = sub i64 %x, %whole
  ret void
}
