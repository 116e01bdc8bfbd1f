"""What a file's analysis learns from other files, such as their macros, and when that is outdated.

Each file *offers* some facts by name, and an oracle answers questions from the table of all offers.
An analysis is redone when one of its questions gets another answer.
"""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Protocol

from msgspec import Struct

from indexer.languages.linking.table import Table


class Oracle(Protocol):
    table: Table

    def answer(self, path: str, question: str) -> bytes:
        """Answers as that file sees the tree, or gives nothing."""


class Asked(Struct, frozen=True, array_like=True):
    questions: list[str]
    digest: bytes
    """It stands for all the answers that were not empty."""


class Asking:
    """One file's `Surroundings`. It remembers what was asked."""

    def __init__(self, oracle: Oracle, path: str) -> None:
        self.path = path
        self._oracle = oracle
        self._answers: dict[str, bytes] = {}

    def offered(self, words: Iterable[str]) -> set[str]:
        return set(filter(self._oracle.table.__contains__, words))

    def ask(self, question: str) -> bytes:
        if question not in self._answers:
            self._answers[question] = self._oracle.answer(self.path, question)
        return self._answers[question]

    def asked(self) -> Asked:
        digest = blake2b(digest_size=8)
        for question, answer in sorted(self._answers.items()):
            if answer:
                digest.update(f"{question} {len(answer)} ".encode() + answer)
        return Asked(sorted(self._answers), digest.digest())


def is_outdated(oracle: Oracle, path: str, asked: Asked, words: Iterable[str]) -> bool:
    """`words` are all the file's names. One that nothing offered before was never asked."""
    asking = Asking(oracle, path)
    for question in (*asked.questions, *asking.offered(words)):
        asking.ask(question)
    return asking.asked().digest != asked.digest
