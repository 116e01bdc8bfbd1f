"""What macros and fragments make, from the tree on disk to the answers."""

import re
import subprocess

import pytest

from app.queries.browser import Browser
from app.values.places import Location
from app.values.symbols import SymbolFilter
from indexer.languages.cpp.idioms.command_line import options
from indexer.languages.cpp.macros import expansion
from indexer.languages.cpp.macros.conditions import holds
from indexer.languages.cpp.macros.definitions import lex, read_macro
from indexer.languages.cpp.macros.environment import Environment
from indexer.model.records import Role
from tests.asking import page
from tests.markers import analyze_and_link, check
from tests.trees import program

TOKENS = """\
#ifndef TOKEN
#define TOKEN(Name)
#endif
#ifndef KEYWORD
#define KEYWORD(Word, Flags) TOKEN(kw_##Word)
#endif
/// Parts a list.
TOKEN(Comma)
KEYWORD(while, 1)
#if defined(WITH_ARROWS) && !defined(PLAIN)
TOKEN(Arrow)
#else
TOKEN(Dot)
#endif
#undef KEYWORD
#undef TOKEN
"""
LEXER = {
    "inc/Tokens.def": TOKENS,
    "a/Kinds.h": """
        namespace tok {
        enum class Kind {
        #define TOKEN(Name) Name,
        #include "../inc/Tokens.def"
        };
        struct Visitor {
        #define TOKEN(Name) Kind visit##Name();
        #include "../inc/Tokens.def"
        };
        }
    """,
    "b/Spell.cpp": """
        #include "../a/Kinds.h"
        using namespace tok;
        const char *spell(Kind K) {
          switch (K) {
        #define TOKEN(Name) case Kind::Name: return #Name;
        #include "../inc/Tokens.def"
          }
        }
        bool parts(Kind K, Visitor V) { return K == Kind::Comma || V.visitDot() == Kind::kw_while; }
    """,
}


class Tree:
    def __init__(self, db):
        self.browser = Browser.open([db])

    def at(self, path, token, nth=0):
        text = self.browser.files.text(f"p/{path}")
        start = [m.start() for m in re.finditer(rf"(?<!\w){re.escape(token)}(?!\w)", text)][nth]
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        return Location(f"p/{path}", line, column)

    def meaning(self, *where):
        return [
            each.qualified_name for each in self.browser.symbols.resolve(self.at(*where)).symbols
        ]

    def symbol(self, name):
        (symbol,) = (s for s in self.symbols(name) if s.qualified_name == name)
        return symbol

    def symbols(self, name):
        return self.browser.symbols.find(name, SymbolFilter()).items

    def lines(self, query):
        hits = self.browser.search.results(query).hits
        return [(hit.path[2:], line.number) for hit in hits for line in hit.lines]

    def notes(self, *where):
        notes = self.browser.symbols.hover(self.at(*where)).notes
        return [note.code or " ".join([note.text, *dict(note.symbols)]) for note in notes]


@pytest.fixture(scope="module")
def tree_of(index_of):
    return lambda files: Tree(index_of(files, verify=False))


@pytest.fixture(scope="module")
def lexer(tree_of):
    return tree_of(LEXER)


def test_a_name_is_defined_at_the_argument_that_spells_it(lexer):
    definitions = lexer.browser.symbols.definitions(lexer.at("b/Spell.cpp", "Comma")).items
    assert definitions == [lexer.at("inc/Tokens.def", "Comma")]
    assert lexer.meaning("inc/Tokens.def", "Comma") == ["tok::Kind::Comma"]
    card = lexer.browser.symbols.hover(definitions[0])
    assert (card.symbol.signature, card.doc) == ("TOKEN(Comma)", "Parts a list.")


def test_a_pasted_name_is_defined_at_the_use_and_its_argument_leads_to_it(lexer):
    assert lexer.symbol("tok::Kind::kw_while").definitions == [Location("p/inc/Tokens.def", 9, 1)]
    assert lexer.meaning("inc/Tokens.def", "while") == ["tok::Kind::kw_while"]
    assert lexer.lines("defs:Kind::kw_while") == [("inc/Tokens.def", 9)]
    assert sorted(lexer.lines("refs:kw_while")) == [("b/Spell.cpp", 9), ("inc/Tokens.def", 9)]


def test_a_click_on_a_piece_of_a_pasted_name_opens_its_symbol(client_of, lexer):
    links = page(client_of(LEXER), "/xref/p/inc/Tokens.def").all("a")
    (piece,) = (each for each in links if each.text == "while")
    assert piece.attributes["href"] == f"/symbol/{lexer.symbol('tok::Kind::kw_while').id}"


def test_one_entry_makes_a_symbol_for_each_include(lexer):
    assert lexer.meaning("b/Spell.cpp", "visitDot") == ["tok::Visitor::visitDot"]
    assert lexer.notes("inc/Tokens.def", "TOKEN", -2) == [
        "It declares: tok::Visitor::visitDot tok::Kind::Dot"
    ]


def test_the_conditions_of_a_fragment_are_followed(lexer):
    assert lexer.symbols("Kind::Dot")
    assert not lexer.symbols("Kind::Arrow")


def test_what_an_include_in_a_function_names_is_used_at_the_entry(lexer):
    uses = lexer.browser.symbols.references(lexer.symbol("tok::Kind::Dot").id).items
    assert [use.location for use in uses] == [lexer.at("inc/Tokens.def", "Dot")]


def test_an_includer_shows_nothing_of_what_it_has_made(lexer):
    assert [entry.name for entry in lexer.browser.files.outline("p/a/Kinds.h")] == [
        *("Kind", "TOKEN", "Visitor", "TOKEN")
    ]
    assert all(path != "a/Kinds.h" for path, _ in lexer.lines("refs:Comma OR refs:probe"))


def test_a_fragment_is_read_in_the_scope_that_includes_it(tree_of):
    tree = tree_of(
        {
            "Ids.inc": "first = 1, // One.\nsecond,\nthird,\n",
            "Parts.inc": """
                #ifdef MEMBERS
                int size() { return Count + helper(); }
                #endif
                #ifdef FREE
                int helper();
                #endif
            """,
            "a.h": """
                namespace n {
                enum Id {
                #include "Ids.inc"
                };
                #define FREE
                #include "Parts.inc"
                #undef FREE
                struct Box {
                  int Count;
                #define MEMBERS
                #include "Parts.inc"
                };
                }
                int use(n::Box B) { return B.size() + n::third; }
            """,
        }
    )
    assert tree.meaning("a.h", "size") == ["n::Box::size"]
    assert tree.meaning("Parts.inc", "Count") == ["n::Box::Count"]
    assert tree.meaning("Parts.inc", "helper") == ["n::helper"]
    assert tree.meaning("a.h", "third") == ["n::third"]
    assert [each.qualified_name for each in tree.symbols("second")] == ["n::second"]


def test_a_header_keeps_to_itself_the_macros_that_it_gives_a_fragment(tree_of):
    table = """
        #include "a/Kinds.h"
        enum Keyword {
        #define KEYWORD(Word, Flags) is_##Word,
        #include "inc/Tokens.def"
        };
    """
    tree = tree_of(LEXER | {"Table.h": table})
    found = {each.qualified_name for name in ("Comma", "is_while") for each in tree.symbols(name)}
    assert found == {"tok::Kind::Comma", "tok::Visitor::visitComma", "is_while"}


def test_the_overloads_of_one_use_share_an_entry_of_the_outline(tree_of):
    tree = tree_of({"a.h": "#define BOTH(N) \\\n  int N(int); int N(long);\nBOTH(abs)\n"})
    assert [entry.name for entry in tree.browser.files.outline("p/a.h")] == ["BOTH", "abs"]
    assert tree.symbol("BOTH").signature == "#define BOTH(N) int N(int); int N(long);"


def test_what_two_includers_define_at_one_entry_is_listed_once(tree_of):
    include = '#define MASK(N) const int N = 1;\nnamespace n {\n#include "a.def"\n}\n'
    tree = tree_of({"a.def": "MASK(Low)\n", "a.h": include, "b.h": include})
    assert tree.symbol("n::Low").definitions == [tree.at("a.def", "Low")]


def test_a_fragment_may_include_another(tree_of):
    tree = tree_of(
        {
            "All.def": 'OP(Add)\n#include "more/Float.def"\n#undef OP\n',
            "more/Float.def": "OP(FAdd)\n",
            "a.cpp": """
                namespace { enum Op {
                #define OP(N) N,
                #include "All.def"
                }; }
                int f() { return FAdd; }
            """,
        }
    )
    definitions = tree.browser.symbols.definitions(tree.at("a.cpp", "FAdd")).items
    assert definitions == [tree.at("more/Float.def", "FAdd")]


def test_a_pasted_or_qualified_argument_is_a_use(tree_of):
    tree = tree_of(
        {
            "a.cpp": """
                namespace Intrinsic { enum { x86_rdrand, x86_rdrand_32 }; }
                namespace ISD { enum { RDRAND }; }
                #define DATA(id, op) { Intrinsic::x86_##id, Intrinsic::x86_##id##_32, ISD::op }
                int Table[][3] = { DATA(rdrand, RDRAND) };
            """
        }
    )
    assert tree.meaning("a.cpp", "rdrand") == ["Intrinsic::x86_rdrand"]
    assert tree.meaning("a.cpp", "RDRAND", 1) == ["ISD::RDRAND"]
    (use,) = tree.browser.symbols.references(tree.symbol("Intrinsic::x86_rdrand_32").id).items
    assert (use.location, use.role) == (tree.at("a.cpp", "rdrand"), Role.READ)


def test_a_macro_of_a_header_holds_only_where_it_is_included():
    check(
        {
            "Statistic.h": """
                struct Statistic { void bump(); };  // @decl bump bump
                #define STATISTIC(Name, Text) static Statistic Name = {#Name, Text}
            """,
            "Pass.h": '#include "Statistic.h"',
            "math.h": "#define sine(x) __sine_##x",
            "a.cpp": """
                #include "Pass.h"
                STATISTIC(NumA, "a");  // @def a NumA
                double sine(double);  // @decl sine sine
                void f() { NumA.bump(); }  // @ref a NumA // @ref bump bump
                void g() { sine(1); }  // @ref sine sine
            """,
        }
    )


@pytest.mark.parametrize(
    "text",
    [
        """
        #define OPCODES(X) X(Add) X(Sub)  // @def add Add // @def sub Sub
        #define ENTRY(Name) Name,
        enum class Op { OPCODES(ENTRY) };
        int f() { return int(Op::Add) + int(Op::Sub); }  // @ref add Add // @ref sub Sub
        """,
        """
        struct Node { int Depth; };  // @def depth Depth
        struct Pool { int Depth; };
        #define EACH(Item, List) for (Node *Item : List)
        #define FIELD(Of, Name) Of->Name
        void f(Node *All[2]) {  // @def all All
          EACH(N, All)  // @def n N // @ref all All
            FIELD(N, Depth);  // @ref n N // @ref depth Depth
        }
        """,
        """
        #define OPEN(Name) namespace Name {
        OPEN(inner)
        int size();  // @decl inner size
        }
        int size();  // @decl outer size
        int f() { return inner::size(); }  // @ref inner size
        """,
        """
        #define OPEN namespace lost {
        OPEN
        int size();  // @decl size size
        CLOSE_FROM_ELSEWHERE
        int f() { return ::size(); }  // @ref size size
        """,
        """
        #define LIBRARY v2
        namespace LIBRARY { int size(); }  // @decl size size
        int size();
        int f() { return v2::size() +  // @ref size size
                         LIBRARY::size(); }  // @ref size size
        """,
        """
        #ifndef NDEBUG
        #define TRACED(Name) int Name;
        #else
        #define TRACED(Name)
        #endif
        TRACED(Calls)  // @def calls Calls
        int f() { return Calls; }  // @ref calls Calls
        """,
        """
        #define TWICE(Code) int tmp_##Code; Code; Code;
        #define BOTH(Name, Code) void Name() { Code; Code; }  // @def both BOTH
        BOTH(run, { int Left = 1;  // @ref both BOTH // @def run run // @def left Left
                    ++Left; })  // @ref left Left
        """,
    ],
    ids=["list", "loop", "closed by hand", "never closed", "alias", "branches", "repeated"],
)
def test_marked(text):
    check(text)


def defines(prefix):
    return f"#define D(n) int {prefix}_##n;\n"


@pytest.mark.parametrize("is_in_header", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        f"{defines('right')}#ifndef D\n{defines('wrong')}#endif\n",
        f"#if !defined(D)\n{defines('right')}#endif\n",
        f"#if 0 // old\n{defines('wrong')}#else\n{defines('right')}#endif\n",
        f"#ifdef Z\n{defines('right')}#elif Y\n{defines('wrong')}#endif\n",
        f"#ifdef Z\n#undef D\n#else\n#if Y\n{defines('right')}#endif\n#endif\n",
        f"{defines('wrong')}#undef D\n{defines('right')}",
    ],
)
def test_the_index_and_the_card_choose_the_same_definition(tree_of, text, is_in_header):
    head = '#include "a.h"\n' if is_in_header else text
    tree = tree_of({"a.h": text * is_in_header, "a.cpp": head + "D(x)\n"})
    assert tree.notes("a.cpp", "D", -1)[1:] == ["int right_x;", "It declares: right_x"]


def test_a_definition_holds_in_its_own_branch(tree_of):
    text = f"#ifdef Z\n{defines('first')}D(x)\n#else\n{defines('second')}D(x)\n#endif\n"
    assert tree_of({"a.cpp": text}).symbol("second_x")


def test_a_header_passes_on_the_macros_of_its_fragments(tree_of):
    files = {"m.inc": defines("v"), "h.h": '#include "m.inc"', "a.cpp": '#include "h.h"\nD(x)'}
    assert tree_of(files).symbol("v_x")


def test_a_macro_can_give_c_linkage():
    text = """
        #define API extern "C"
        #define ENTRY(Name) extern "C" int Name();
        #define OPEN extern "C" {
        #define SHUT }
        API int c_one();
        ENTRY(c_two)
        int mangled();
        OPEN int c_three(); SHUT
        int mangled_too();
    """
    (file,) = analyze_and_link({"a.cpp": text}).values()
    in_c = [target for target, each in file.linked.declared.items() if each.has_c_linkage]
    names = [file.analysis.targets[target].name for target in in_c]
    assert names == ["c_one", "c_two", "c_three"]


DOUBLING = "#define A0(x) int x;\n" + "".join(
    f"#define A{n + 1}(x) A{n}(x##a) A{n}(x##b)\n" for n in range(30)
)


def test_an_expansion_that_is_cut_says_so(tree_of):
    tree = tree_of({"a.cpp": DOUBLING + "A30(big)\nA1(small)\n"})
    assert tree.browser.files.info("p/a.cpp").problem.startswith(
        "A30 on line 32 would expand too far"
    )
    assert tree.notes("a.cpp", "A30", -1) == ["Its expansion is too large to be worked out."]
    assert tree.symbol("smalla")


DOUBLERS = """\
#define STRING(x) #x
#define QUOTE(x) STRING(x)
#define PASTE(a, b) a##b
#define JOIN(x) PASTE(x, x)
#define TWICE(x) x x
#define VALUE(x) int value = x;
"""


def nested(macro, depth, inner):
    return f"{macro}(" * depth + inner + ")" * depth


@pytest.mark.parametrize(
    "value",
    [
        nested("QUOTE", 22, "a"),
        nested("TWICE", 8, nested("QUOTE", 15, "a")),
        nested("TWICE", 8, nested("JOIN", 15, "a")),
        nested("QUOTE", 1, nested("TWICE", 8, nested("JOIN", 15, "a"))),
    ],
    ids=["stringified", "copies of a string", "copies of a name", "stringified copies"],
)
def test_text_that_doubles_is_refused(tree_of, value):
    tree = tree_of({"a.cpp": f"{DOUBLERS}VALUE({value})\n"})
    assert "VALUE on line 7 would expand too far" in (
        tree.browser.files.info("p/a.cpp").problem or ""
    )
    assert tree.notes("a.cpp", "VALUE", -1) == ["Its expansion is too large to be worked out."]


def test_text_that_doubles_in_a_condition_is_refused():
    condition = f"#if {nested('TWICE', 7, nested('JOIN', 15, 'a'))}\nA,\n#endif\n"
    texts = {"a.cpp": DOUBLERS + 'enum E {\n#include "a.def"\n};', "a.def": condition}
    assert "would expand too far" in (analyze_and_link(texts)["a.cpp"].analysis.problem or "")


def test_the_uses_of_a_file_share_a_bound_on_text():
    uses = f"VALUE({nested('QUOTE', 17, 'a')})\n" * 50
    (file,) = analyze_and_link({"a.cpp": DOUBLERS + uses}).values()
    assert "would expand too far" in (file.analysis.problem or "")
    assert "on line 7 " not in file.analysis.problem


def test_a_long_use_shows_its_expansion_and_counts_what_it_declares(tree_of):
    names = ", ".join(f"name_{n}" for n in range(2500))
    tree = tree_of({"a.cpp": f"#define LIST(...) enum Z {{ __VA_ARGS__ }};\nLIST({names})\n"})
    notes = tree.notes("a.cpp", "LIST", -1)
    assert "It expands to:" in notes
    assert any("(12 of 2,501)" in note for note in notes)


def test_an_unknown_closing_macro_leaves_other_pairs_expanded(tree_of):
    macros = "#define OPEN(n) namespace n {\n#define CLOSE }\n"
    tree = tree_of({"a.cpp": macros + "OPEN(c) int two; CLOSE\nOPEN(d) int three; UNKNOWN\n"})
    assert tree.symbol("c::two")


def test_an_oversized_def_file_is_reported():
    fragment = f"// {'-' * 2**21}\nX(lost)\n"
    files = analyze_and_link({"a.h": '#define X(n) int n;\n#include "x.def"\n', "x.def": fragment})
    assert files["a.h"].analysis.problem.startswith("x.def on line 2")


def test_an_option_is_not_named_by_constants_that_multiply():
    constants = '#define A "a"\n#define B A A\n#define C' + " B" * 70
    text = constants + "\ncl::opt<bool> Wide(C);\ncl::opt<bool> Narrow(B);\n"
    assert [each.name for each in options(text)] == ["aa"]


def test_a_file_has_a_bound_of_its_own(monkeypatch):
    monkeypatch.setattr(expansion, "MAX_FILE_TOKENS", 1000)
    (file,) = analyze_and_link({"a.cpp": DOUBLING + "A2(x)\n" * 100}).values()
    assert re.match(r"A2 on line \d+ and \d+ more would", file.analysis.problem)


def test_too_long_a_condition_is_reported():
    fragment = f"#if {'0 || ' * 200} 1\nLost\n#endif\n"
    files = analyze_and_link({"a.h": 'enum E {\n#include "x.def"\n};', "x.def": fragment})
    assert files["a.h"].analysis.problem.startswith("x.def on line 2")


def test_a_fragment_that_includes_itself_is_cut():
    files = analyze_and_link({"a.h": 'enum E {\n#include "x.def"\n};', "x.def": '#include "x.def"'})
    assert files["a.h"].analysis.problem.startswith("x.def on line 2")


def test_the_card_of_a_use_shows_its_expansion(client_of, tree_of):
    files = {
        "a.h": "#define INNER(N) int get##N() { return N; }\n#define OUTER(N) int N; INNER(N)\n",
        "b.h": "#define INNER(N) wrong\n",
        "a.cpp": '#include "a.h"\nstruct S { OUTER(Size) };\n#define LESS 1 < 2\nbool B = LESS;\n',
    }
    assert tree_of(files).notes("a.cpp", "OUTER") == [
        "It expands to:",
        "int Size;\nint getSize() {\n  return Size;\n}",
        "It declares: S::getSize S::Size",
    ]
    card = page(client_of(files), "/fragment/card/p/a.cpp", line=4, column=10)
    assert card.all(".signature")[-1].text == "1 < 2"


MACROS = r"""
#define EMPTY
#define SELF SELF + 1
#define PING(x) PONG(x) x
#define PONG(x) PING(x)
#define STR(x) #x
#define XSTR(x) STR(x)
#define CAT(a, b) a##b
#define XCAT(a, b) CAT(a, b)
#define CAT3(a, b, c) [a ## b ## c]
#define ID(x) x
#define ALIAS ID
#define FIRST(x, ...) x
#define REST(x, ...) __VA_ARGS__
#define LOG(format, args...) print(format, ## args)
#define OPT(x, ...) f(x __VA_OPT__(, (g)) __VA_ARGS__)
#define PICK(a, b, NAME, ...) NAME
#define BY_COUNT(...) PICK(__VA_ARGS__, CAT, STR)(__VA_ARGS__)
#define NONE() nothing
#define TWO 2
#define PAIR 1, 2
#define APPLY(f, x) f(x)
"""


@pytest.mark.parametrize(
    "use",
    [
        "SELF ID(SELF) PING(1) ID(ID(ID(3))) ALIAS(4) ID (5) ID + NONE() APPLY(ID, APPLY(STR, y))",
        r'STR(TWO) XSTR(TWO) STR( a  +b ) STR("q\n") STR() XSTR(CAT(a, TWO))',
        "CAT(a, TWO) XCAT(a, TWO) CAT(T, WO) CAT(, b) CAT(a, ) CAT(+, =) CAT(a b, c d) CAT(1, u)",
        "CAT3(a, , c) CAT3(, , c) CAT3(, , ) CAT3(a, b, ) XCAT(EMPTY, x) CAT(I, D)(6)",
        "FIRST((a, b), c) REST(a, b, c) REST(a) LOG(a) LOG(a, b, c) OPT(a) OPT(a, b)",
        "BY_COUNT(a) BY_COUNT(a, b) APPLY(FIRST, PAIR) ID(ID)(7)",
    ],
)
def test_expansions_are_clangs(use):
    environment = environment_of(MACROS)
    ours = environment.expander.expand(lex(use, "cpp"))
    assert [token.word for token in ours] == [t.word for t in lex(preprocess(MACROS + use), "cpp")]


@pytest.mark.parametrize(
    "condition",
    [
        *("TWO", "UNKNOWN", "!defined TWO", "defined(ID) && !defined(UNKNOWN)", "TWO * 3 - 1 == 5"),
        *("defined(TWO) + defined(ID) != 1", "0 || (1 && 0)", "0x10 >= 16u", "-1 < 0 == 1"),
        *("XCAT(1, TWO) > 11", "7 / TWO % 3", "1 - 1 - 1", "true", "!!TWO & 2"),
        *("(1 << 2) == 4", "8 >> TWO != 2", "1 ? 0 : 1", "0 ? 0 : TWO ? 1 : 0", "010 == 8", "+1"),
        *("'A' == 65", "0b1", "1'000 > 9", "-1 / 2 == 0", "-7 % 2 == -1"),
    ],
)
def test_conditions_are_clangs(condition):
    is_met = "met" in preprocess(f"{MACROS}#if {condition}\nmet\n#endif\n")
    assert holds(lex(condition, "cpp"), environment_of(MACROS)) == is_met


def environment_of(definitions):
    environment = Environment("cpp", None)
    for line in definitions.strip().split("\n"):
        environment.define(read_macro(line, "cpp"))
    return environment


def preprocess(text):
    command = [program("clang-19"), "-E", "-P", "-w", "-x", "c++", "-std=gnu++20", "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
