"""The LLVM that judges a tree, as it travels to a worker."""

from dataclasses import dataclass
from functools import lru_cache

from indexer.processes.pool import Executor
from indexer.verifier.choosing import Choice, choose_llvm
from indexer.verifier.verify import Verifier


@dataclass(frozen=True)
class Judge:
    llvm: Choice
    stated: int | None = None
    """The major version that the tree says it is for."""

    @property
    def verifier(self) -> Verifier:
        """Its LLVM keeps running from one task to the next."""
        return _verifier_of(self)


def choose_judge(executor: Executor, llvm: str | None, stated: int | None) -> Judge:
    """The version that a tree states judges on a cluster only if every worker has it."""
    choice = choose_llvm(llvm, stated)
    if not (llvm or choice.is_bundled):
        theirs = executor.ask_other_machines(choose_llvm, None, stated)
        if any((each.backend, each.version) != (choice.backend, choice.version) for each in theirs):
            choice = choose_llvm(None)
    return Judge(choice, stated)


@lru_cache(maxsize=4)
def _verifier_of(judge: Judge) -> Verifier:
    return Verifier(judge.llvm, judge.stated)
