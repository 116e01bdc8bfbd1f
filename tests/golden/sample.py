"""The tree whose stored output is recorded: the examples, and a file for whatever they lack."""

from tests.trees import ROOT

_TABLEGEN = """
    include "Base.td"
    let Namespace = "Toy" in {
      foreach n = 0...2 in def R#n : Register<"r"#n>;
    }
    def GPR : RegisterClass<"Toy", (add R0, R1, R2)>;
    /// Both forms of an operation.
    multiclass Binary<string name, SDNode node> {
      def rr : Instruction<name, [(set GPR:$to, (node GPR:$a, GPR:$b))]>;
      let Size = !mul(2, 4) in def ri : Instruction<!strconcat(name, "i"), []>;
    }
    defm ADD : Binary<"add", add>;
    defvar wide = ADDri.Size;
    if !gt(wide, 4) then def LONG : Instruction<"long", []>;
"""

_TABLEGEN_BASE = """
    class SDNode;
    def add : SDNode;
    def set;
    class Register<string name> { string Namespace = ""; string AsmName = name; }
    class RegisterClass<string space, dag members> { string Namespace = space; dag All = members; }
    class Instruction<string text, list<dag> pattern> {
      string Namespace = "Toy";
      string AsmString = text;
      list<dag> Pattern = pattern;
      int Size = 4;
    }
"""

_HEADER = """
    #pragma once
    #define GETTER(Name) int get##Name() const { return Name; }
    extern "C" { int from_c(void); }
    namespace toy {
    enum class Colour {
    #define COLOUR(Name) Name,
    #include "colours.def"
    };
    /// Anything with an area.
    struct Shape {
      virtual ~Shape();
      virtual int area() const = 0;
      GETTER(Width)
      int Width = 0;
    };
    template <class T> struct Box {
      explicit Box(T *held) : held(held) {}
      T *operator->() const { return held; }
      T *held;
    };
    template <> struct Box<void> { using Nothing = int; };
    template <class T> concept Sized = requires(T each) { each.area(); };
    int scale(int);
    int scale(double, int = 2);
    }
"""

_SOURCE = """
    #include "shapes.h"
    using namespace toy;
    namespace { struct Square final : Shape { int area() const override { return Width; } }; }
    template <class Base> struct Doubled : Base { int area() const override { return 2; } };
    struct Tile : Doubled<Shape> {};
    #if defined(WIDE)
    static long limit = 8;
    #else
    static int limit = 4;
    #endif
    int measure(Square &square, Colour colour, Unknown *other) {
      Box<Square> box(&square);
      auto twice = [&](int by) { return by * box->area(); };
      for (auto [key, value] : other->pairs()) limit += value;
      switch (colour) { case Colour::Red: goto done; default: break; }
      square.Width = scale(1.5) + scale(square.getWidth()) + Toy::ADDrr;
    done:
      return twice(from_c()) + other->area();
    }
"""

_C = """
    typedef struct point { int x, y; } point;
    static point origin = {.x = 0, .y = 0};
    // CHECK: [[SUM:%.*]] = add nsw i32 %{{.*}}, 1
    // CHECK: ret i32 [[SUM]]
    int from_c(void) { return origin.x + 1; }
"""

_OBJC = """
    @interface Counter
    @property int count;
    - (int)add:(int)amount;
    @end
    @implementation Counter
    - (int)add:(int)amount { return [self add:amount - 1] + self.count; }
    @end
"""

_KERNEL = "__kernel void fill(__global int *out) { out[get_global_id(0)] = 1; }\n"

_IR_TEST = """
    ; RUN: opt -passes=instcombine -S %s | FileCheck %s
    %pair = type { i32, ptr }
    $group = comdat any
    @"a name" = internal global %pair zeroinitializer, comdat($group)
    define i32 @_Z5twicei(i32 %0) #0 {
    ; CHECK-LABEL: @_Z5twicei(
    ; CHECK: [[R:%.*]] = shl i32 %0, 1
      %2 = add i32 %0, %0, !note !0
      ret i32 %2
    }
    attributes #0 = { nounwind }
    !0 = !{!"note"}
"""

_MIR = """
    --- |
      define i32 @copy(i32 %x) {
        ret i32 %x
      }
    ...
    ---
    name: copy
    body: |
      bb.0:
        successors: %bb.1
        %0:gr32 = COPY $edi
      bb.1:
        $eax = COPY %0
        RET 0, $eax
    ...
"""

_MARKDOWN = """
    # Notes

    ```llvm
    define i32 @square(i32 %x) {
      %y = mul i32 %x, %x
      ret i32 %y
    }
    ```
"""

_OTHERS = {
    "Toy/Toy.td": _TABLEGEN,
    "Toy/Base.td": _TABLEGEN_BASE,
    "Toy/shapes.h": _HEADER,
    "Toy/colours.def": "COLOUR(Red)\nCOLOUR(Green)\n",
    "Toy/measure.cpp": _SOURCE,
    "point.c": _C,
    "counter.m": _OBJC,
    "fill.cl": _KERNEL,
    "fill.clcpp": "template <class T> T same(T each) { return each; }\n" + _KERNEL,
    "twice.ll": _IR_TEST,
    "copy.mir": _MIR,
    "of_rustc.mir": "fn same(_1: u8) -> u8 {\n    bb0: {\n        return;\n    }\n}\n",
    "notes.md": _MARKDOWN,
    "lexer.ll": "%{\n#include <stdio.h>\n%}\n%option noyywrap\n%%\n[0-9]+ { return 1; }\n%%\n",
    "windows.txt": "“café”\r\n".encode("cp1252"),
    "marked.txt": "\N{BYTE ORDER MARK}café\n".encode("utf-16-le"),
    "script.py": "print(1)\n",
    "program": b"\x7fELF\2\1\1\0\0\0",
}


def sample_files():
    examples = [each for each in (ROOT / "examples").glob("*/**/*") if each.is_file()]
    return {str(each.relative_to(ROOT)): each.read_bytes() for each in sorted(examples)} | _OTHERS
