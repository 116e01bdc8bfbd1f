"""The names that `llvm-tblgen` writes for a back end."""

from collections.abc import Iterator
from contextlib import suppress
from posixpath import basename, dirname, join, splitext

from msgspec import msgpack

from indexer.languages.cpp.records import Trait
from indexer.languages.tablegen.evaluate.sets import UnknownSetError, registers_in
from indexer.languages.tablegen.evaluate.values import Record, cost_of
from indexer.languages.tablegen.names.declaring import Name, Where, namespace, namespaces_of
from indexer.languages.tablegen.names.source import GENERIC, SUBTARGET_MACRO, Source
from indexer.languages.tablegen.tree import OPERANDS, SETS
from indexer.model.records import Kind

_LLVM = namespace("llvm")
_CONVENTION = (
    "(unsigned, MVT, MVT, CCValAssign::LocInfo, ISD::ArgFlagsTy, CCState &) { return true; }"
)


def target(source: Source, record: Record) -> Iterator[Name]:
    name = record.name
    own, registers = (
        namespace("llvm", name),
        namespace("llvm", source.namespace_of(source.path, name)),
    )
    yield from _LLVM.code(f"""
        struct {name}GenInstrInfo : TargetInstrInfo {{}};
        struct {name}GenRegisterInfo : TargetRegisterInfo {{
          static const {name}FrameLowering *getFrameLowering(const MachineFunction &) {{}}
        }};
        struct {name}GenSubtargetInfo : TargetSubtargetInfo {{}};
        struct {name}GenMCSubtargetInfo : MCSubtargetInfo {{}};
        const MCRegisterClass {name}MCRegisterClasses[] = {{}};
    """)
    yield own.enumerator("NumSubtargetFeatures")
    for bound in ("NoRegister", "NUM_TARGET_REGS", "INSTRUCTION_LIST_END"):
        yield registers.enumerator(bound)
    if source.has_in_folder("SubRegIndex"):
        yield from map(registers.enumerator, ("NoSubRegister", "NUM_TARGET_SUBREGS"))
    if source.has_in_folder("RegAltNameIndex"):
        yield registers.enumerator("NoRegAltName")
    yield from map(own.enumerator, ("InvalidRegBankID", "NumRegisterBanks"))
    yield from (list(namespaces_of(each.context))[-1] for each in (own, registers))


def _namespaces(source: Source, record: Record) -> list[Where]:
    """A record belongs to the targets that include it, if it names none or another target's."""
    name, own = source.text(record, "Namespace"), source.once(_own_namespaces)
    is_borrowed = own and name not in own and name in source.instruction_namespaces
    return [namespace("llvm", each) for each in (own if is_borrowed or not name else [name])]


def _own_namespaces(source: Source) -> list[str]:
    return [source.namespace_of(*each) for each in source.targets]


def in_namespace(source: Source, record: Record) -> Iterator[Name]:
    return (where.enumerator(record.name) for where in _namespaces(source, record))


def instruction(source: Source, record: Record) -> Iterator[Name]:
    """Every target numbers the generic opcodes too. `TargetOpcode::` itself comes from a macro."""
    if source.text(record, "Namespace") != GENERIC:
        return in_namespace(source, record)
    return (namespace("llvm", n).enumerator(record.name) for n in source.instruction_namespaces)


def register_tuples(source: Source, record: Record) -> Iterator[Name]:
    with suppress(UnknownSetError):
        for name in registers_in(source.reader, record):
            yield from (where.enumerator(name) for where in _namespaces(source, record))


def register_class(source: Source, record: Record) -> Iterator[Name]:
    for where in _namespaces(source, record):
        yield where.variable(f"{record.name}RegClass", "TargetRegisterClass")
        yield where.enumerator(f"{record.name}RegClassID")


def register_bank(source: Source, record: Record) -> Iterator[Name]:
    for _, name in source.targets:
        yield namespace("llvm", name).enumerator(f"{record.name}ID")
        yield namespace("llvm", name).variable(record.name, "RegisterBank")


def feature(source: Source, record: Record) -> Iterator[Name]:
    """A subtarget gets a field and a getter for each flag, if its header asks for them."""
    field = source.text(record, "FieldName")
    is_flag = field.isidentifier() and source.text(record, "Value") in ("true", "false")
    for path, name in source.targets:
        yield namespace("llvm", name).enumerator(record.name)
        for header, _ in source.landmarks(SUBTARGET_MACRO, dirname(path), Kind.MACRO):
            if is_flag and (subtarget := splitext(basename(header))[0]).isidentifier():
                inside = _LLVM.inside(subtarget)
                yield inside.flag(field)
                yield inside.test(field[0].lower() + field[1:])


def extension(source: Source, record: Record) -> Iterator[Name]:
    spelling = source.text(record, "ArchExtKindSpelling").upper()
    return (namespace("llvm", n).enumerator(spelling, "ArchExtKind") for _, n in source.targets)


def architecture(source: Source, record: Record) -> Iterator[Name]:
    major, minor = (source.field(record, field) for field in ("Major", "Minor"))
    if not isinstance(major, int) or not isinstance(minor, int | None):
        return iter(())
    name = f"ARMV{major}{f'_{minor}' if minor else ''}{source.text(record, 'Profile').upper()}"
    return (namespace("llvm", n).variable(name, "ArchInfo") for _, n in source.targets)


def _private(source: Source, scope: Where) -> list[Where]:
    """Back ends have static names in common. Each one's sources all include its subtarget."""
    headers = (join(dirname(path), f"{name}Subtarget.h") for path, name in source.targets)
    return [scope._replace(includer=header) for header in headers]


def calling_convention(source: Source, record: Record) -> Iterator[Name]:
    if source.holds(record, "Entry"):
        yield from _LLVM.code(f"bool {record.name}{_CONVENTION}")
    elif not source.holds(record, "Custom"):
        for where in _private(source, namespace()):
            yield from where.code(f"static bool {record.name}{_CONVENTION}")


def saved_registers(source: Source, record: Record) -> Iterator[Name]:
    name = record.name
    for where in _private(source, _LLVM):
        yield from where.code(f"""
            static const MCPhysReg {name}_SaveList[] = {{}};
            static const uint32_t {name}_RegMask[] = {{}};
        """)


def mapping(source: Source, record: Record) -> Iterator[Name]:
    """With several columns, a further parameter for each field picks one."""
    columns = source.field(record, "ValueCols")
    rows = [row for row in columns if isinstance(row, list)] if isinstance(columns, list) else []
    fields = source.texts(record, "ColFields")
    text = f"int {record.name}({', '.join(['uint16_t', *fields * (len(rows) > 1)])}) {{}}"
    for field, values in zip(fields, zip(*rows, strict=False), strict=False):
        words = dict.fromkeys(each for each in values if isinstance(each, str | int))
        source.reader.spend(len(words) * (1 + cost_of([field])) + cost_of(words))
        enumerators = ", ".join(f"{field}_{word}" for word in words)
        text += f"enum {field} {{ {enumerators} }};"
    for each in source.targets:
        yield from namespace("llvm", source.namespace_of(*each)).code(text)


def match_result(source: Source, record: Record) -> Iterator[Name]:
    if not (result := source.text(record, "DiagnosticType")):
        return
    for path, name in source.targets:
        parser = f"{name}AsmParser"
        for includer, declaration in source.landmarks(parser, dirname(path), Kind.CLASS):
            if declaration.traits & Trait.DEFINED:
                where = Where(declaration.context, includer).inside(parser)
                yield where.enumerator(f"Match_{result}")


def operand_names(source: Source, operands: dict[str, int]) -> Iterator[tuple[int, Name]]:
    """Yields the labels that this file is the first of its target to spell, each with its target.

    Which instructions ask for named operands would take evaluating them all, so each label counts.
    """
    catalog, folder = source.catalog, dirname(source.path)
    asking = catalog.exported(SETS + "UseNamedOperandTable") if operands else []
    if not any(dirname(path) == folder for path, _ in asking):
        return
    for root, name in source.targets:
        earlier = {
            label
            for path, labels in catalog.exported(OPERANDS)
            if path < source.path and path in catalog.reached_from(root)
            for label in msgpack.decode(labels)
        }
        where = namespace("llvm", source.namespace_of(root, name), "OpName")
        for label, template in operands.items():
            if label not in earlier:
                yield template, where.enumerator(label)
