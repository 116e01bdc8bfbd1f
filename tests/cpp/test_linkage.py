"""Which declarations have C linkage. In these snippets, their names start with `c_`."""

import re
import subprocess

import pytest

from tests.markers import analyze_and_link
from tests.trees import program

MACROS = """
    #define LLVM_C_EXTERN_C_BEGIN extern "C" {
    #define LLVM_C_EXTERN_C_END }
    #define __BEGIN_DECLS extern "C" {
    #define __END_DECLS }
    #define API_EXPORT
"""
SNIPPETS = {
    "one declaration": """
        extern "C" void c_f() {} void helper() {}
        extern "C" int c_a[] = {sizeof(int), 2}, c_b = 3; int c = 4;
        extern "C" API_EXPORT int
        c_wrapped() { return 0; }
        extern "C" struct S { int n; } c_s = {}; S t;
    """,
    "a closed block": 'extern "C" {} void helper() {} extern "C" { int c_n; } int n;',
    "nested blocks": """
        extern "C" {
          extern "C" { void c_inner() {} }
          extern "C++" { void a() {} extern "C" void c_again() {} void b() {} }
          extern "C++" void c() {}
          namespace n { void c_in_namespace() {} }
          void c_last() {}
        }
        void d() {}
    """,
    "guards": """
        #ifdef __cplusplus
        extern "C" {
        #endif
        void c_f() {}
        #ifdef __cplusplus
        }
        #endif
        void f() {}
        #ifdef __cplusplus
        extern "C"
        #endif
        void c_g() {}
        void g() {}
    """,
    "macros": """
        void before() {}
        LLVM_C_EXTERN_C_BEGIN
        void c_f() {}
        LLVM_C_EXTERN_C_END
        void between() {}
        __BEGIN_DECLS
        extern "C++" { void inner() {} }
        int c_n;
        __END_DECLS
        void after() {}
    """,
    "members": """
        struct A { void f(); static int n; };
        extern "C" {
          struct B { static int m; friend void c_friend() {} };
          void A::f() {}
          int A::n = 0;
        }
    """,
    "comments and strings": """
        // extern "C" {
        const char *text = "extern \\"C\\" {"; void f() {} /* extern "C" */ void g() {}
    """,
}


def with_c_linkage(text, path="a.cpp"):
    file = analyze_and_link({path: text})[path]
    declared = file.linked.declared.items()
    return {file.analysis.targets[n].name for n, each in declared if each.has_c_linkage}


def expected(text):
    return set(re.findall(r"\bc_\w+", text))


@pytest.mark.parametrize("name", SNIPPETS)
def test_c_linkage_is_recorded(name):
    assert with_c_linkage(SNIPPETS[name]) == expected(SNIPPETS[name])


@pytest.mark.parametrize("name", SNIPPETS)
def test_clang_leaves_the_same_names_unmangled(name):
    """The namespace makes Clang mangle C++'s variables too."""
    text = f"{MACROS} namespace outer {{{SNIPPETS[name]}\n}}"
    command = [
        program("clang-19"),
        "-xc++",
        "-w",
        "-femit-all-decls",
        "-S",
        "-emit-llvm",
        "-o-",
        "-",
    ]
    module = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    assert set(re.findall(r"^(?:define .*)?@([a-z]\w*)", module, re.MULTILINE)) == expected(text)


def test_a_declaration_after_such_a_macro_is_still_read():
    file = analyze_and_link({"a.h": SNIPPETS["macros"]})["a.h"]
    assert {"before", "inner", "after"} <= file.analysis.exports.keys()


def test_a_specification_that_is_not_ended_lasts_to_the_end():
    assert with_c_linkage("__END_DECLS int a; G_BEGIN_DECLS int c_b;") == {"c_b"}
    assert with_c_linkage('int a; extern "C" { int c_b;') == {"c_b"}


@pytest.mark.parametrize("path", ["a.c", "a.m"])
def test_every_function_and_global_of_c_has_it(path):
    text = "struct S { int field; } c_s; typedef int T; enum { E }; static int c_f(int p) {}"
    assert with_c_linkage(text, path) == expected(text)
