// A name starts with c_ if it has C linkage. Offsets count characters, such as é.
#ifdef __cplusplus
extern "C" {
#endif
int c_guarded(void);
#ifdef __cplusplus
}
#endif
int no_after_guard();
LLVM_C_EXTERN_C_BEGIN
extern int c_between_macros;
LLVM_C_EXTERN_C_END
