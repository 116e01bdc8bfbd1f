"""Which names are one symbol. Each snippet marks its own answers."""

from functools import partial

from tests import markers

check = partial(markers.check, path="a.ll")


def test_debug_records_take_no_number_and_open_no_block():
    check("""
define i32 @f(%T %t, i32) !dbg !1 {                        ; @def t %t ; @def a0 -
    #dbg_value(i32 %0, !2, !DIExpression(), !3)            ; @ref a0 %0 ; @ref m2 !2
  add i32 %0, 1                                            ; @def b1 - ; @def v2 -
    #dbg_value(!DIArgList(i32 %2, %T %t), !2, !3)          ; @ref v2 %2 ; @ref t %t ; @ref T %T
    #dbg_label(!2, !DILocation(line: 1, scope: !1))        ; @ref m2 !2
  mul i32 %2, %2                                           ; @def v3 -
  ret i32 %3                                               ; @ref v3 %3
}
%T = type { i8 }                                           ; @def T %T
!2 = !{}                                                   ; @def m2 !2
""")


def test_numbers_may_skip():
    check("""
define i32 @f(i32 %4, i32) {               ; @def a4 %4 ; @def a5 -
  %10 = add i32 %4, %5                     ; @def b6 - ; @def v10 %10 ; @ref a5 %5
  add i32 %010, 1                          ; @def v11 - ; @ref v10 %010
  br label %20                             ; @ref b20 %20
20:                                        ; @def b20 20
  phi i32 [ %11, %6 ]                      ; @def v21 - ; @ref v11 %11 ; @ref b6 %6
  ret i32 %21                              ; @ref v21 %21
}
""")


def test_a_quoted_number_is_a_name_and_an_empty_name_is_a_number():
    check("""
define i32 @f(i32 %"0", i32 %"") {         ; @def quoted %"0" ; @def a0 %""
  %x = add i32 %0, %"0"                    ; @ref a0 %0 ; @ref quoted %"0"
  ret i32 %x
}
""")


def test_aliases_and_ifuncs():
    check("""
@fast = ifunc void (), ptr @pick           ; @def fast @fast ; @ref pick @pick
@other = alias ptr (), ptr @pick           ; @def other @other ; @ref pick @pick
define ptr @pick() {                       ; @def pick @pick
  call void @fast()                        ; @ref fast @fast
  ret ptr @other                           ; @ref other @other
}
""")


def test_use_list_orders():
    check("""
define void @f(i32 %x) {                   ; @def x %x
  br label %next
next:                                      ; @def next next
  ret void
  uselistorder i32 %x, { 1, 0 }            ; @ref x %x
  uselistorder label %next, { 1, 0 }       ; @ref next %next
}
uselistorder_bb @f, %next, { 1, 0 }        ; @ref next %next
uselistorder %x* @g, { 1, 0 }              ; @ref type %x
%x = type opaque                           ; @def type %x
""")


def test_operand_bundles():
    check("""
%v = type { i8 }                           ; @def type %v
define void @f(i32 %v, %v %w) {            ; @def value %v ; @def w %w
  call void @g() [ "deopt"(i32 %v),        ; @ref value %v
                   "other"(%v %w) ]        ; @ref type %v ; @ref w %w
  ret void
}
""")


def test_target_types():
    check("""
%t = type { i8 }                           ; @def type %t
define void @f(target("a", %t, 1)) {       ; @def a0 - ; @ref type %t
  call target("b") @g()                    ; @def b1 - ; @def v2 -
  %t = freeze target("b") %2               ; @def value %t ; @ref v2 %2
  store target("b") %t, ptr null           ; @ref value %t
  call void @h(target("a", i8, 1) %0)      ; @ref a0 %0
  ret void
}
""")


def test_constant_expressions_and_atomic_operations_are_not_instructions():
    check("""
define i64 @f(ptr %p) {
  store i64 add nuw (i64 ptrtoint (ptr @g to i64), i64 1), ptr %p        ; @def b0 -
  atomicrmw volatile add ptr %p, i64 1 seq_cst                           ; @def v1 -
  load i8, ptr getelementptr inbounds inrange(0, 8) (i8, ptr @g, i64 1)  ; @def v2 -
  zext nneg i8 %2 to i64                                 ; @def v3 - ; @ref v2 %2
  ret i64 %3                                             ; @ref v3 %3
}
""")


def test_a_type_and_a_value_of_one_name():
    check("""
%n = type { i8 }                           ; @def type %n
define void @f(ptr %n) {                   ; @def value %n
  %a = icmp eq ptr null, %n                ; @ref value %n
  %b = icmp eq { i8, %n }* null, null      ; @ref type %n
  %c = call noundef %n (i8) @g(i8 0)       ; @ref type %n
  %d = call addrspace(1) %n @g()           ; @ref type %n
  %e = alloca inalloca %n                  ; @ref type %n
  %f = va_arg ptr null, %n                 ; @ref type %n
  %g = bitcast i8 0 to %n                  ; @ref type %n
  call void @h(ptr "key"="value" %n)       ; @ref value %n
  call void @h(ptr unheard_of %n)          ; @ref value %n
  call void @h(metadata %n undef)          ; @ref type %n
  ret void
}
""")


def test_funclets():
    check("""
define void @f() personality ptr @p {
  invoke void @g() to label %1 unwind label %2           ; @def b0 - ; @ref b1 %1 ; @ref b2 %2
  ret void                                               ; @def b1 -
  catchswitch within none [label %4] unwind to caller    ; @def b2 - ; @def v3 - ; @ref b4 %4
  catchpad within %3 [ptr null]                          ; @def b4 - ; @def v5 - ; @ref v3 %3
  catchret from %5 to label %1                           ; @ref v5 %5 ; @ref b1 %1
}
""")


def test_braces_in_a_heading_open_no_body():
    check("""
define { i8 } @f(i8 %x) prefix { i8 } { i8 1 } !a !{} {  ; @def x %x
  %s = insertvalue { i8 } { i8 0 }, i8 %x, 0             ; @ref x %x ; @def s %s
  ret { i8 } %s }                                        ; @ref s %s
""")


def test_a_bare_comdat_names_its_owner():
    check("""
$f = comdat any                            ; @def c $f
define void @f() comdat { ret void }       ; @def f @f ; @ref c comdat
""")


def test_old_calls_spell_the_type_of_the_callee():
    check("""
declare void @log(i8*, ...)
define i32 @f(i32 %x) {                                  ; @def x %x
entry:
  call void (i8*, ...)* @log(i8* null)
  call void @llvm.dbg.value(metadata !{i32 %x}, i64 0)   ; @ref x %x
  add i32 1, 2                                           ; @def v0 -
  ret i32 %0                                             ; @ref v0 %0
}
""")


def test_mistakes_stay_in_their_instruction():
    check("""
define i32 @f(i32 %x) {                    ; @def x %x
  %a = call i32 @g(i32 %x                  ; @def a %a ; @ref x %x
  %b = frobnicate i32 %a                   ; @def b %b ; @ref a %a
  ret i32 %b                               ; @ref b %b
define i32 @g(i32 %x) {                    ; @def x2 %x
  ret i32 %x                               ; @ref x2 %x
}
""")


def test_loose_instructions():
    check("""
  %a = load %struct.S, ptr %p              ; @def a %a ; @free S %struct.S ; @free p %p
  store %struct.S %a, ptr %p               ; @ref a %a ; @free S %struct.S ; @free p %p
""")


def test_a_number_needs_no_space_after_it():
    check("""
define i8 @f(ptr) {                        ; @def a0 -
entry:
  load i8, ptr %0load [4x i8], ptr %0      ; @ref a0 %0 ; @def v1 - ; @def v2 -
  add i8 %1, 1add i8 %3, 1                 ; @ref v1 %1 ; @def v3 - ; @def v4 - ; @ref v3 %3
  ret i8 %4                                ; @ref v4 %4
}
""")
