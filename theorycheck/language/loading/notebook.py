"""`%load_ext theorycheck`: notebook cells get the rewrite that claim files get."""

import ast
from typing import Any

from theorycheck.language.loading import as_typed
from theorycheck.language.loading.rewrite import RUNTIME, AsTyped


class _CellRewrite(ast.NodeTransformer):
    """IPython hands over a cell's text and its syntax tree in separate calls."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.source = ""

    def __call__(self, lines: list[str]) -> list[str]:
        self.source = "".join(lines)
        return lines

    def visit(self, node: ast.AST) -> Any:
        self.shell.user_ns[RUNTIME] = as_typed  # again each time, since %reset removes it
        return AsTyped(self.source).visit(node)


def load_ipython_extension(shell: Any) -> None:
    rewrite = _CellRewrite(shell)
    shell.input_transformers_post.append(rewrite)
    shell.ast_transformers.append(rewrite)
