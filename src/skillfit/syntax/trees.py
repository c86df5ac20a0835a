"""Syntax trees of shell, Python and JavaScript, from tree-sitter. A grammar is loaded on first use."""

from functools import cache
from typing import Literal

import tree_sitter

Grammar = Literal["shell", "python", "javascript"]
Node = tree_sitter.Node


class TooComplexError(Exception):
    """Code that would take too long to parse. The message completes "this code …"."""

    def __init__(self, reason: str, offset: int = 0) -> None:
        super().__init__(reason)
        self.offset = offset


@cache
def _language(grammar: Grammar) -> tree_sitter.Language:
    if grammar == "shell":
        from tree_sitter_bash import language
    elif grammar == "python":
        from tree_sitter_python import language
    else:  # TSX takes in JavaScript, JSX and TypeScript
        from tree_sitter_typescript import language_tsx as language
    return tree_sitter.Language(language())


def parse_tree(grammar: Grammar, source: bytes) -> Node:
    """The root of a tree. Text that does not parse becomes error nodes, and the rest is kept."""
    return tree_sitter.Parser(_language(grammar)).parse(source).root_node
