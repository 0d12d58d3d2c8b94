"""Makes `import helper` find the file beside a claim file, as it would beside a script."""

import ast
import importlib.util
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class RelativeImports(ast.NodeTransformer):
    """A neighbour must load inside the private package, or it would escape the rewrite."""

    file: Path
    root: Path

    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, ast.expr) else super().visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        if not node.level and node.module:
            node.level, node.module = self._neighbour(node.module)
        return node

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        imports: list[ast.stmt] = []
        for alias in node.names:
            level, inside = self._neighbour(alias.name)
            is_plain = level and inside and (alias.asname or "." not in alias.name)
            package, _, last = (inside or "").rpartition(".")
            relative = ast.ImportFrom(package or None, [ast.alias(last, alias.asname)], level)
            imports.append(ast.copy_location(relative if is_plain else ast.Import([alias]), node))
        return imports

    def _neighbour(self, module: str) -> tuple[int, str | None]:
        """The level and name of the relative import that means `module`; level 0 if none does."""
        top, _, rest = module.partition(".")
        folders = [p for p in self.file.parents if p.is_relative_to(self.root)]
        for level, folder in enumerate(folders, start=1):
            file = folder / f"{top}.py"
            if (
                file != self.file
                and (file.is_file() or (folder / top).is_dir())
                and _is_local(top, folder)
            ):
                return level, module
        # Somebody else's `claims` may be importable, as this package's is from a clone.
        if top == self.root.name and (top == "claims" or _is_local(top, self.root.parent)):
            return len(folders), rest or None
        return 0, module


def _is_local(top: str, folder: Path) -> bool:
    """A claim file called random.py or sympy.py must not hide the installed module."""
    spec = importlib.util.find_spec(top)
    if spec is None:
        return True
    places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
    return top != "theorycheck" and any(
        Path(place) in (folder / f"{top}.py", folder / top, folder / top / "__init__.py")
        for place in places
    )
