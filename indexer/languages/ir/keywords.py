"""The words of the language, from LLVM 3 to 22. Any other word is taken for a keyword."""

from indexer.languages.ir import shapes

_WORDS = {
    shapes.TYPE: """
        ptr half bfloat float double fp128 x86_fp80 ppc_fp128 x86_mmx x86_amx label token opaque
    """,
    shapes.VOID: "void",
    shapes.METADATA_TYPE: "metadata",
    shapes.ADDRSPACE: "addrspace",
    shapes.BEFORE_TYPE: "x to",
    shapes.BEFORE_PAD: "within from",
    shapes.BLOCK_ADDRESS: "blockaddress",
    shapes.USE_LIST: "uselistorder uselistorder_bb",
    shapes.COMDAT_KEYWORD: "comdat",
    shapes.TAIL: "tail musttail notail",
    shapes.DEFINE: "define",
    shapes.DECLARE: "declare",
    shapes.TYPE_DEFINITION: "type",
    shapes.DIRECTIVE: "attributes module source_filename target deplibs",
    shapes.BINARY: """
        add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor icmp fcmp
    """,
    shapes.OPERATOR: """
        fneg trunc zext sext fptrunc fpext uitofp sitofp fptoui fptosi inttoptr ptrtoint ptrtoaddr
        bitcast addrspacecast select getelementptr extractelement insertelement shufflevector
        extractvalue insertvalue
    """,
    shapes.PRODUCER: "alloca load cmpxchg phi va_arg landingpad catchpad cleanuppad freeze",
    shapes.ATOMIC_UPDATE: "atomicrmw",
    shapes.CALL: "call",
    shapes.INVOKE: "invoke callbr",
    shapes.STORE: "store",
    shapes.FENCE: "fence",
    shapes.TERMINATOR: "ret br switch indirectbr resume unreachable catchret cleanupret",
    shapes.CATCH_SWITCH: "catchswitch",
    shapes.ATTRIBUTE: """
        align alignstack allocalign allockind allocptr allocsize alwaysinline argmemonly builtin
        byref byval captures cold convergent coro_elide_safe coro_only_destroy_when_complete
        dead_on_return dead_on_unwind denormal_fpenv dereferenceable dereferenceable_or_null
        disable_sanitizer_instrumentation elementtype fn_ret_thunk_extern hot hybrid_patchable
        immarg inaccessiblemem_or_argmemonly inaccessiblememonly inalloca initializes inlinehint
        inreg jumptable memory minsize mustprogress naked nest noalias nobuiltin nocallback
        nocapture nocf_check nocreateundeforpoison nodivergencesource noduplicate noext nofpclass
        nofree noimplicitfloat noinline nomerge nonlazybind nonnull nooutline noprofile norecurse
        noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef nounwind
        null_pointer_is_valid optdebug optforfuzzing optnone optsize preallocated presplitcoroutine
        range readnone readonly returned returns_twice safestack sanitize_address
        sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
        sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread
        sanitize_type shadowcallstack signext skipprofile speculatable speculative_load_hardening
        sret ssp sspreq sspstrong strictfp swiftasync swifterror swiftself uwtable vscale_range
        willreturn writable writeonly zeroext
    """,
}

SHAPE_OF_WORD = {word: shape for shape, words in _WORDS.items() for word in words.split()}

PRIVATE_LINKAGES = frozenset({"private", "internal", "linker_private", "linker_private_weak"})
DECLARING_LINKAGES = frozenset({"external", "extern_weak"})
