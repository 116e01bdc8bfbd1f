"""The names that each back end's output declares, once it is included as LLVM includes it."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from msgspec import msgpack

from bench.tablegen.tools import CLANG, LLVM, run
from indexer.languages.cpp import analysis as cpp
from indexer.languages.cpp.records import Declaration, Frame
from indexer.languages.tablegen.evaluate.values import is_anonymous
from indexer.model.records import Kind

_INCLUDE = re.compile(r"^\s*#\s*include.*", re.MULTILINE)


@dataclass(frozen=True)
class Use:
    """One inclusion of a back end's output."""

    flags: str
    around: str = "@"
    """C++ in which `@` stands for the output."""
    defines: tuple[str, ...] = ()
    wanted: str = ".*"
    """The qualified names that count for recall. The others are the back end's own tables."""


@dataclass(frozen=True)
class Case:
    path: str
    uses: tuple[Use, ...]
    judged: str = ".*"
    """The qualified names that are wrong unless a back end declares them."""
    tool: str = LLVM


def declared(case: Case, tree: Path) -> tuple[set[str], set[str], set[str]]:
    """Returns the wanted names, all the names, and the files that they come from."""
    wanted, every, outputs = set(), set(), {}
    for use in case.uses:
        if use.flags not in outputs:
            outputs[use.flags] = run(case.tool, tree, case.path, *use.flags.split())
        names = _names_in(use, _INCLUDE.sub("", outputs[use.flags].text))
        every |= names
        wanted |= set(filter(re.compile(use.wanted).fullmatch, names))
    wanted = {name for name in wanted if not is_anonymous(name)}
    return wanted, every, set().union(*(each.read for each in outputs.values()))


def _names_in(use: Use, output: str) -> set[str]:
    defines = "".join(f"#define {each}\n" for each in use.defines)
    text = defines + use.around.replace("@", f"\n{output}\n")
    command = ["clang-19", "-E", "-P", "-w", "-xc++", "-"]
    code = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return {
        "".join(f"{frame[1:]}::" for frame in each.context.split(Frame.SEPARATOR) if frame[1:])
        + name
        for name, export in cpp.analyze(code, "cpp").exports.items()
        if name.isidentifier()
        for each in msgpack.decode(export, type=list[Declaration])
        if each.kind is not Kind.NAMESPACE and Frame.FUNCTION not in each.context
    }


def _enum(scopes: str) -> str:
    """Takes frames such as `namespace a; struct B`."""
    frames = scopes.split("; ")
    return "".join(f"{frame} {{ " for frame in frames) + "enum { @ }; " + "}; " * len(frames)


def back_end(path: str, name: str, namespace: str = "", *, asks_for_getters: bool = True) -> Case:
    """A subtarget asks for getters by defining GET_SUBTARGETINFO_MACRO."""
    own = namespace or name
    subtarget = f"namespace llvm {{ struct {name}Subtarget {{ @ }}; }}"
    flags = "GET_SUBTARGETINFO_MACRO(F, D, G) bool F; bool G() const;"
    public = rf"llvm::({own}|{name})::\w+|llvm::\w+Gen\w+Info"
    uses = (
        Use("-gen-instr-info", "@", ("GET_INSTRINFO_ENUM", "GET_INSTRINFO_HEADER"), public),
        Use("-gen-instr-info", "@", ("GET_INSTRINFO_OPERAND_ENUM",), r"(?!.*OPERAND_LAST).*"),
        Use("-gen-instr-info", "@", ("GET_INSTRMAP_INFO",)),
        Use("-gen-register-info", "@", ("GET_REGINFO_HEADER",), public),
        Use("-gen-register-info", "@", ("GET_REGINFO_ENUM",), public),
        Use("-gen-register-info", "@", ("GET_REGINFO_TARGET_DESC",), r".*_(SaveList|RegMask)"),
        Use("-gen-subtarget", "@", ("GET_SUBTARGETINFO_ENUM", "GET_SUBTARGETINFO_HEADER"), public),
        Use("-gen-subtarget", "@", ("GET_SUBTARGETINFO_MC_DESC",), "$^"),
        Use("-gen-subtarget", subtarget, (flags,), ".*Subtarget::.*" if asks_for_getters else "$^"),
        Use("-gen-register-bank", "@", ("GET_REGBANK_DECLARATIONS",), r".*RegBankID"),
        Use("-gen-register-bank", "@", ("GET_TARGET_REGBANK_IMPL",), r".*RegBank"),
        Use("-gen-callingconv"),
    )
    judged = rf"(?!.*(Match_|AEK_|::ARMV))(llvm::({own}|{name})(::|Gen|Subtarget)|\w*CC).*"
    return Case(path, uses, judged + "|llvm::CSR.*")


def options(path: str, scopes: str, prefix: str = "OPT_") -> Case:
    use = Use("-gen-opt-parser-defs", _enum(scopes), (f"OPTION(A, B, ID, ...) {prefix}##ID,",))
    shared = scopes.removeprefix("namespace").strip()
    return Case(path, (use,), f"{shared}::{prefix}.*" if shared else f"{prefix}.*")


def intrinsics(path: str, prefixes: str) -> Case:
    common = _enum("namespace llvm::Intrinsic")
    uses = [Use("-gen-intrinsic-enums", common, ("GET_INTRINSIC_ENUM_VALUES",))]
    for each in prefixes.split():
        uses.append(Use(f"-gen-intrinsic-enums -intrinsic-prefix={each}", wanted=f".*::{each}_.*"))
    others = "|".join(set(INTRINSIC_PREFIXES.split()) - set(prefixes.split())) or "$"
    return Case(path, tuple(uses), f"llvm::Intrinsic::(?!({others})_).*")


def attributes(path: str) -> Case:
    use = Use("-gen-attrs", _enum("namespace llvm; struct Attribute"), ("GET_ATTR_ENUM",))
    keywords = "GET_ATTR_NAMES", "ATTRIBUTE_ENUM(N, WORD) kw_##WORD,"
    uses = (
        Use(use.flags, use.around, use.defines, r".*Attribute::(?!First|Last)\w+"),
        Use(use.flags, _enum("namespace llvm::lltok"), keywords, ".*::kw_.*"),
    )
    return Case(path, uses)


def value_types(path: str) -> Case:
    around = _enum("namespace llvm; struct MVT")
    return Case(path, (Use("-gen-vt", around, ("GET_VT_ATTR(T, ...) T,",), ".*MVT::.*"),))


def directives(path: str) -> Case:
    return Case(path, (Use("-gen-directive-decl", wanted=r".*::(OMP|ACC)\w+"),))


def diagnostics(path: str) -> Case:
    use = Use("-gen-clang-diags-defs", _enum("namespace clang::diag"), ("DIAG(N, ...) N,",))
    return Case(path, (use,), "clang::diag::.*", CLANG)


def builtins(path: str, scope: str = "Builtin") -> Case:
    flags, atomic = "-gen-clang-builtins", ("BUILTIN(...)", "ATOMIC_BUILTIN(N, ...) AO##N,")
    uses = (
        Use(flags, _enum(f"namespace clang::{scope}"), ("BUILTIN(N, ...) BI##N,",)),
        Use(flags, _enum("namespace clang; struct AtomicExpr"), atomic, ".*::AO.*"),
    )
    return Case(path, uses, ".*", CLANG)


def clang_attributes(path: str) -> Case:
    parsed = _enum("namespace clang; struct AttributeCommonInfo")
    inherited = "clone|classof|printPretty|getSpelling|CreateImplicitWithDelayedArgs"
    uses = (
        Use("-gen-clang-attr-list", _enum("namespace clang::attr"), ("ATTR(N) N,",)),
        Use("-gen-clang-attr-parsed-attr-list", parsed, ("PARSED_ATTR(N) AT_##N,",), ".*::AT_.*"),
        Use(
            "-gen-clang-attr-classes",
            "namespace clang { @ }",
            wanted=rf"clang::\w+(::(?!({inherited})$)(get|is)[A-Z]\w*)?",
        ),
    )
    return Case(path, uses, r"clang::(attr|\w+Attr|AttributeCommonInfo)\b.*", CLANG)


_VISITORS = {
    "stmt": ("struct StmtVisitorBase", ""),
    "decl": ("namespace declvisitor { struct Base", "##Decl"),
    "type": ("struct TypeVisitor", "##Type"),
}


def nodes(path: str, kind: str) -> Case:
    """The kind is `stmt`, `decl` or `type`."""
    bounds = {"stmt": "first##B##Constant, last##B##Constant,", "decl": "first##B, last##B,"}
    macro, suffix = kind.upper(), "##Class" * (kind == "stmt")
    defines = (
        f"{macro}(N, B) N{suffix},",
        f"ABSTRACT_{macro}(...)",
        f"{macro}_RANGE(B, ...) {bounds.get(kind, '')}",
    )
    around = _enum(f"namespace clang; struct {kind.title()}")
    flags, (visitor, ending) = f"-gen-clang-{kind}-nodes", _VISITORS[kind]
    visits = f"namespace clang {{ {visitor} {{ @ }}; {'}' * visitor.count('{')} }}"
    uses = (
        Use(flags, around, defines, r".*::.*::.*"),
        Use(flags, visits, (f"{macro}(N, B) void Visit##N{ending}();",), ".*::Visit.*"),
    )
    return Case(path, uses, "(?!clang::(Recursive|TypeLoc)).*", CLANG)


def syntax_nodes(path: str) -> Case:
    kinds = "namespace clang::syntax { enum class NodeKind { @ }; }"
    uses = (
        Use("-gen-clang-syntax-node-list", kinds, ("CONCRETE_NODE(N, B) N,",), ".*NodeKind::.*"),
        Use("-gen-clang-syntax-node-classes", "namespace clang::syntax { @ }", (), r".*::get\w+"),
    )
    return Case(path, uses, ".*", CLANG)


_TARGETS, _LLVM, _BASIC = "llvm/lib/Target", "llvm/include/llvm", "clang/include/clang/Basic"
INTRINSIC_PREFIXES = """aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390
    spv ve wasm x86 xcore"""

CASES = {
    "X86": back_end(f"{_TARGETS}/X86/X86.td", "X86"),
    "AArch64": back_end(f"{_TARGETS}/AArch64/AArch64.td", "AArch64"),
    "AMDGPU": back_end(f"{_TARGETS}/AMDGPU/AMDGPU.td", "AMDGPU", asks_for_getters=False),
    "RISCV": back_end(f"{_TARGETS}/RISCV/RISCV.td", "RISCV"),
    "R600": back_end(f"{_TARGETS}/AMDGPU/R600.td", "R600", asks_for_getters=False),
    "ARM": back_end(f"{_TARGETS}/ARM/ARM.td", "ARM"),
    "PowerPC": back_end(f"{_TARGETS}/PowerPC/PPC.td", "PPC"),
    "Mips": back_end(f"{_TARGETS}/Mips/Mips.td", "Mips", asks_for_getters=False),
    "Sparc": back_end(f"{_TARGETS}/Sparc/Sparc.td", "Sparc", "SP"),
    "SystemZ": back_end(f"{_TARGETS}/SystemZ/SystemZ.td", "SystemZ"),
    "intrinsics": intrinsics(f"{_LLVM}/IR/Intrinsics.td", INTRINSIC_PREFIXES),
    "attributes": attributes(f"{_LLVM}/IR/Attributes.td"),
    "value-types": value_types(f"{_LLVM}/CodeGen/ValueTypes.td"),
    "OpenMP": directives(f"{_LLVM}/Frontend/OpenMP/OMP.td"),
    "OpenACC": directives(f"{_LLVM}/Frontend/OpenACC/ACC.td"),
    "driver": options("clang/include/clang/Driver/Options.td", "namespace clang::driver::options"),
    "lld-ELF": options("lld/ELF/Options.td", "namespace lld::elf"),
    "lld-MachO": options("lld/MachO/Options.td", "namespace lld::macho"),
    "llvm-strip": options("llvm/tools/llvm-objcopy/StripOpts.td", "namespace", "STRIP_"),
    "diagnostics": diagnostics(f"{_BASIC}/Diagnostic.td"),
    "builtins": builtins(f"{_BASIC}/Builtins.td"),
    "RISCV-builtins": builtins(f"{_BASIC}/BuiltinsRISCV.td", "RISCV"),
    "clang-attributes": clang_attributes(f"{_BASIC}/Attr.td"),
    "statements": nodes(f"{_BASIC}/StmtNodes.td", "stmt"),
    "declarations": nodes(f"{_BASIC}/DeclNodes.td", "decl"),
    "types": nodes(f"{_BASIC}/TypeNodes.td", "type"),
    "syntax-nodes": syntax_nodes("clang/include/clang/Tooling/Syntax/Nodes.td"),
}
