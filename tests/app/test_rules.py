"""The record of each rule is true: a list of one relation runs only the rules that name it."""

import re

from app.queries.joins.rules import RULES
from app.queries.symbols.subject import Subject
from app.queries.workspace.catalog import Catalog
from app.values.places import Location
from tests.app.test_facade import MODULE, SOURCE
from tests.app.test_related import TREE as COMPILER
from tests.app.test_run_lines import TREE as FLAGS
from tests.tablegen.test_chain import MORE as LOWERING
from tests.tablegen.tree import TREE as BACK_END


def subjects_in(catalog):
    """Yields one for each word, in comments too."""
    for file in catalog.project("p").index.files:
        path = f"p/{file.path}"
        for number, line in enumerate(catalog.locate(path)[1].text.split("\n"), 1):
            for word in re.finditer(r"\w+", line):
                yield Subject.named(catalog, Location(path, number, word.start() + 1))


def test_each_rule_gives_the_relations_of_its_record_and_no_other(index_of):
    log = "*** IR Dump After TidyPass on f ***\ndefine void @f() {\n  ret void\n}\n"
    others = {"m.ll": MODULE, "a.cpp": SOURCE, "a.log": log, "Tidy.h": "struct TidyPass {};"}
    given = {rule.find: set() for rule in RULES}
    for tree in COMPILER, BACK_END | LOWERING, FLAGS, others:
        for subject in subjects_in(Catalog.open([index_of(tree)])):
            for find, relations in given.items():
                relations.update(join.relation for join in find(subject))
    assert given == {rule.find: rule.relations for rule in RULES}
