"""The stages of indexing that the answer to a query depends on."""

from app.query_language import tree
from app.query_language.parse import parse
from indexer.model.stages import Stage


def stages_of(query: str, *, has_lines: bool = False) -> set[Stage]:
    """They decide what matches. A line that is shown also has its role and its function."""
    stages = {Stage.TEXT, Stage.SYMBOLS} if has_lines else {Stage.TEXT}
    for leaf, _ in tree.leaves(parse(query)):
        if isinstance(leaf, tree.Shape):
            stages |= {Stage.SYMBOLS, Stage.SHAPES}
        elif isinstance(leaf, tree.HasFinding):
            stages.add(Stage.FINDINGS)
        elif isinstance(leaf, tree.Name) or (isinstance(leaf, tree.Text) and leaf.conditions):
            stages.add(Stage.SYMBOLS)
    return stages
