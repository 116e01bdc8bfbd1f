// A plugin for opt and clang, which lists what each pass has left.
#include "listing.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Passes/PassBuilder.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace identities;

namespace {
const Module *Watched;
std::vector<const Function *> Running;

template <typename T> const T *unit(Any &Unit) {
#if LLVM_VERSION_MAJOR < 16
  return any_isa<const T *>(Unit) ? any_cast<const T *>(Unit) : nullptr;
#else
  const T **Found = any_cast<const T *>(&Unit);
  return Found ? *Found : nullptr;
#endif
}

void before(StringRef, Any Unit) {
  if (const Module *M = unit<Module>(Unit); M && !Watched) {
    announce("", "");
    list(*(Watched = M));
  }
  const Loop *L = unit<Loop>(Unit);
  Running.push_back(L ? L->getHeader()->getParent() : unit<Function>(Unit));
}

void after(StringRef Pass) {
  const Function *F = Running.back();
  Running.pop_back();
  bool IsManager = Pass.contains("PassManager") || Pass.contains("Adaptor") ||
                   Pass.contains("Wrapper") || Pass.contains("Repeated");
  if (IsManager && F)
    return;
  // Only the manager of SCC passes removes anything itself: what the inliner has made dead.
  announce(IsManager ? "InlinerPass" : Pass, F ? F->getName() : IsManager ? "(manager)" : "");
  F ? list(*F) : list(*Watched);
  outs().flush();
}
} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "identities", "1", [](PassBuilder &Builder) {
            auto &Callbacks = *Builder.getPassInstrumentationCallbacks();
            Callbacks.registerBeforeNonSkippedPassCallback(before);
            Callbacks.registerAfterPassCallback([](StringRef Pass, Any, auto &) { after(Pass); });
            Callbacks.registerAfterPassInvalidatedCallback(
                [](StringRef Pass, auto &) { after(Pass); });
          }};
}
