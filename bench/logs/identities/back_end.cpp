// Compiles a module as `llc -relocation-model=pic` does, and lists what each pass has left.
#include "listing.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopPass.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <set>

using namespace identities;

namespace {
MachineModuleInfoWrapperPass *MachineModule;
std::set<const Function *> Lowered;

// LLVM hands a freed instruction's memory to the next, but clears this flag in any new one.
constexpr uint8_t Seen = 0x80;

void listMachineCode(MachineFunction &MF) {
  std::string Listing;
  raw_string_ostream Out(Listing);
  for (MachineBasicBlock &Block : MF) {
    Out << " b" << Numbers.try_emplace(&Block, Count++).first->second;
    for (MachineInstr &I : Block.instrs()) {
      if (!(I.getAsmPrinterFlags() & Seen))
        Numbers[&I] = Count++;
      I.setAsmPrinterFlag(Seen);
      Out << " " << Numbers[&I];
    }
  }
  MF.print(Out << "\n");
  list(MF.getName(), Out.str());
}

bool observe(StringRef Pass, const Function &F) {
  announce(Pass, F.getName());
  MachineFunction *MF = MachineModule->getMMI().getMachineFunction(F);
  if (MF && !MF->empty()) {
    Lowered.insert(&F);
    listMachineCode(*MF);
  } else if (!Lowered.count(&F)) {
    list(F);
  }
  return false;
}

template <typename Base> struct Observer : Base {
  static inline char ID;
  std::string Name;
  Observer(StringRef Name) : Base(ID), Name(Name) {}
  void getAnalysisUsage(AnalysisUsage &Usage) const override { Usage.setPreservesAll(); }
};
struct OfLoop : Observer<LoopPass> {
  using Observer::Observer;
  bool runOnLoop(Loop *L, LPPassManager &) override {
    return observe(Name, *L->getHeader()->getParent());
  }
};
struct OfFunction : Observer<FunctionPass> {
  using Observer::Observer;
  bool runOnFunction(Function &F) override { return observe(Name, F); }
};
struct OfModule : Observer<ModulePass> {
  using Observer::Observer;
  bool runOnModule(Module &M) override {
    announce(Name, "");
    if (Lowered.empty())
      list(M);
    return false;
  }
};

struct Manager : legacy::PassManager {
  void add(Pass *P) override {
    addWhatChangesCodeFor(*P);
    const PassInfo *Info = Pass::lookupPassInfo(P->getPassID());
    bool IsObserved = !P->getAsImmutablePass() && !(Info && Info->isAnalysis());
    std::string Name = P->getPassName().str();
    PassKind Kind = P->getPassKind();
    PassManager::add(P);
    if (IsObserved && Kind == PT_Loop)
      PassManager::add(new OfLoop(Name));
    else if (IsObserved && Kind == PT_Function)
      PassManager::add(new OfFunction(Name));
    else if (IsObserved && Kind == PT_Module)
      PassManager::add(new OfModule(Name));
  }

  // The manager would add these by itself, unobserved.
  void addWhatChangesCodeFor(const Pass &P) {
    AnalysisUsage Usage;
    P.getAnalysisUsage(Usage);
    for (AnalysisID ID : Usage.getRequiredSet())
      if (const PassInfo *Info = Pass::lookupPassInfo(ID))
        if (Info->getPassArgument() == "loop-simplify" && Added.insert(ID).second)
          add(Info->createPass());
  }
  std::set<AnalysisID> Added;
};
} // namespace

int main(int, char **Arguments) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  PassRegistry &Registry = *PassRegistry::getPassRegistry();
  initializeCore(Registry);
  initializeCodeGen(Registry);
  initializeScalarOpts(Registry);
  initializeTransformUtils(Registry);
  LLVMContext Context;
  SMDiagnostic Diagnostic;
  std::string Error;
  std::unique_ptr<Module> M = parseIRFile(Arguments[1], Diagnostic, Context);
  const Target *T = TargetRegistry::lookupTarget(M->getTargetTriple(), Error);
  auto *Machine = static_cast<LLVMTargetMachine *>(
      T->createTargetMachine(M->getTargetTriple(), "", "", {}, Reloc::PIC_));
  announce("", "");
  list(*M);
  raw_null_ostream Nowhere;
  Manager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(Triple(M->getTargetTriple())));
  MachineModule = new MachineModuleInfoWrapperPass(Machine);
#if LLVM_VERSION_MAJOR < 18
  auto FileType = CGFT_AssemblyFile;
#else
  auto FileType = CodeGenFileType::AssemblyFile;
#endif
  Machine->addPassesToEmitFile(Passes, Nowhere, nullptr, FileType, true, MachineModule);
  Passes.run(*M);
}
