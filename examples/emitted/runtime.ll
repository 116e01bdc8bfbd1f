; The runtime of Tally: it starts the program and prints for it.

%tally.stats = type { i64, i64 }

@format = private unnamed_addr constant [6 x i8] c"%lld\0A\00"

; How many numbers were printed, and the largest of them.
@tally_stats = global %tally.stats zeroinitializer

declare i32 @printf(ptr noundef, ...)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @sum_of_squares(i64)

; Counts a number that is about to be printed.
define internal void @record(i64 %number) #0 {
entry:
  %count = load i64, ptr @tally_stats
  %count.next = add i64 %count, 1
  store i64 %count.next, ptr @tally_stats
  %largest.addr = getelementptr inbounds %tally.stats, ptr @tally_stats, i32 0, i32 1
  %largest = load i64, ptr %largest.addr
  %largest.next = call i64 @llvm.smax.i64(i64 %largest, i64 %number)
  store i64 %largest.next, ptr %largest.addr
  ret void
}

; Prints a number and a newline.
define void @tally_print(i64 %number) #0 {
entry:
  call void @record(i64 %number)
  %written = call i32 (ptr, ...) @printf(ptr @format, i64 %number)
  ret void
}

define i32 @main() {
entry:
  %total = call i64 @sum_of_squares(i64 5)
  ret i32 0
}

attributes #0 = { nounwind }
