"""The table of what each class of record is called in C++."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from indexer.languages.tablegen.evaluate.values import Record
from indexer.languages.tablegen.names import attributes, clang, common, targets
from indexer.languages.tablegen.names.declaring import Name
from indexer.languages.tablegen.names.source import Source


class Rule(NamedTuple):
    base: str
    field: str
    """The base must have this field, if there is one. That tells it from a namesake."""
    names: Callable[[Source, Record], Iterable[Name]]


RULES = (
    # A back end
    Rule("Target", "InstructionSet", targets.target),  # X86GenInstrInfo, X86::NoRegister
    Rule("Instruction", "Namespace", targets.instruction),  # X86::ADD32rr, X86::COPY
    Rule("Register", "Namespace", targets.in_namespace),  # X86::EAX
    Rule("RegisterTuples", "SubRegs", targets.register_tuples),  # AArch64::Q0_Q1
    Rule("RegisterClass", "Namespace", targets.register_class),  # X86::GR32RegClass, ...ID
    Rule("SubRegIndex", "Namespace", targets.in_namespace),  # X86::sub_8bit
    Rule("RegAltNameIndex", "Namespace", targets.in_namespace),  # AArch64::vreg
    Rule("RegisterBank", "RegisterClasses", targets.register_bank),  # X86::GPRRegBankID
    Rule("SubtargetFeature", "Implies", targets.feature),  # X86::FeaturePOPCNT, hasPOPCNT()
    Rule("Extension", "ArchExtKindSpelling", targets.extension),  # AArch64::AEK_SVE
    Rule("Architecture64", "Profile", targets.architecture),  # AArch64::ARMV8_1A
    Rule("CallingConv", "Actions", targets.calling_convention),  # CC_X86
    Rule("CalleeSavedRegs", "SaveList", targets.saved_registers),  # CSR_64_SaveList, ..._RegMask
    Rule("InstrMapping", "ValueCols", targets.mapping),  # AMDGPU::getVOPe64
    Rule("AsmOperandClass", "DiagnosticType", targets.match_result),  # Match_InvalidLabel
    Rule("DAGOperand", "", targets.match_result),
    # LLVM
    Rule("Intrinsic", "", common.intrinsic),  # Intrinsic::ctpop
    Rule("Attr", "AttrString", common.attribute),  # Attribute::NoUndef, lltok::kw_noundef
    Rule("ValueType", "Value", common.value_type),  # MVT::i32
    Rule("Option", "EnumName", common.option),  # OPT_fwrapv
    Rule("OptionGroup", "EnumName", common.option),  # OPT_f_Group
    Rule("DirectiveLanguage", "cppNamespace", common.directive_language),  # omp::Directive
    Rule("Directive", "allowedClauses", common.directive),  # omp::OMPD_parallel
    Rule("Clause", "clangClass", common.clause),  # omp::OMPC_private
    Rule("ClauseVal", "isUserValue", common.clause_value),  # omp::OMP_PROC_BIND_close
    # Clang
    Rule("Diagnostic", "DefaultSeverity", clang.diagnostic),  # diag::err_expected
    Rule("Builtin", "Spellings", clang.builtin),  # Builtin::BI__builtin_popcount
    Rule("Attr", "SemaHandler", attributes.attribute),  # AlignedAttr, attr::Aligned, AT_Aligned
    Rule("StmtNode", "Abstract", clang.statement),  # Stmt::IfStmtClass, VisitIfStmt
    Rule("DeclNode", "Abstract", clang.declaration),  # Decl::Var
    Rule("TypeNode", "Abstract", clang.type_),  # Type::Pointer
    Rule("CommentNode", "Abstract", clang.comment),  # CommentKind::TextComment
    Rule("NodeType", "documentation", clang.syntax_node),  # syntax::NodeKind::ParenExpression
)
