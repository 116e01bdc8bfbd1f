"""CUDA, HIP, OpenCL, preprocessed files, and headers that have no suffix."""

import pytest

from indexer.registry import recognize
from tests.markers import check


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("k.hip", "", "cpp"),
        ("k.cl", "__kernel void k() {}\n", "opencl"),
        ("a.i", '# 1 "a.c"\nint a;\n', "c"),
        ("a.i", '# 0 "a.cpp"\nint a;\n', "cpp"),
        ("a.ii", "int a;\n", "cpp"),
        ("vector", "// -*- C++ -*-\n", "cpp"),
        ("vector", "/* A list. */\n#ifndef V\n#define V\n#endif\n", "cpp"),
        ("Core", '#include "src/Core.h"\n', "cpp"),
        ("README", "# include the manual\n", "text"),
        ("configure", "#!/bin/sh\n#include <stdio.h>\n", "text"),
    ],
)
def test_the_language_follows_from_suffix_and_content(path, text, language):
    assert recognize(path, text).name == language


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.i", "%module a\n"), ("a.cl", "(defun k ())\n"), ("a.cl", "#!/bin/sbcl\n(k)")],
)
def test_swig_and_lisp_only_share_a_suffix(path, text):
    assert recognize(path, text).analyze is None


@pytest.mark.parametrize("path", ["k.cu", "k.hip"])
def test_a_kernel_needs_no_definition_of_its_keywords(path):
    text = """
        struct Tile { float Sum; };                                // @def sum Sum
        struct Total { float Sum; };
        __constant__ Tile Table[4];
        __host__ __device__ inline Tile *pick(Tile *All) { return All; }  // @def pick pick
        extern "C" __global__ void __launch_bounds__(64, 2)
        run(Tile *__restrict__ In) {                               // @def run run
          extern __shared__ Tile Near[];                           // @def near Near
          __shared__ Tile Own;
          Own.Sum = 0;                                             // @ref sum Sum
          Near[threadIdx.x].Sum = 1;                               // @ref near Near // @ref sum Sum
          auto Get = [=] __device__ (Tile T) { return T.Sum; };    // @ref sum Sum
          pick(In)->Sum =                                          // @ref pick pick // @ref sum Sum
              Table[0].Sum;                                        // @ref sum Sum
        }
        void launch(Tile *Mem, int N) {                            // @def n N
          run<<<dim3(N >> 1, 2), 32, 0>>>(Mem);                    // @ref run run // @ref n N
          hipLaunchKernelGGL(run, 1, 1, 0, 0, Mem);                // @ref run run
        }
    """
    check(text, path, def_may_declare=True)


def test_address_spaces_of_opencl_are_qualifiers():
    text = """
        typedef struct { float4 At; } Body;                        // @def at At
        typedef struct { int At; } Other;
        constant Body Origin = {0};                                // @def origin Origin
        __kernel __attribute__((reqd_work_group_size(1, 1, 1)))
        void step(global Body *restrict All,                       // @def all All
                  read_only image2d_t Map) {                       // @def map Map
          local Body Near[8];
          Near[0].At = (float4)(All->At.x, 0, 0, 1);  // @ref at At // @ref all All // @ref at At#2
          ((__global Body *)All)->At = Origin.At;     // @ref at At // @ref origin Origin
          read_imagef(Map, 0);                        // @ref map Map
        }
    """
    check(text, "k.cl")


def test_line_markers_may_stand_inside_a_declaration():
    text = """# 0 "a.c"
        # 1 "a.h" 1 3 4
        struct Pair { int First; };    // @def first First
        extern int sum(                // @decl sum sum
        # 7 "a.h" 3 4
          struct Pair *) __attribute__((__nothrow__)) __asm__("" "sum2");
        # 2 "a.c" 2
        int main(struct Pair *P) { return sum(P) + P->
        # 3 "a.c"
          First + sum(P); }            // @ref first First // @ref sum sum
    """
    check(text, "a.i")


def test_a_header_without_a_suffix_is_included_like_any_other():
    check(
        {
            "lib/ring": "#pragma once\n#define N 4 // @def n N\nstruct Ring; // @decl r Ring\n",
            "a.cpp": "#include <ring>\nRing *All[N]; // @ref r Ring // @ref n N\n",
        }
    )
