"""What a Python file says about itself, read without running it."""

import ast
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CLAIMS_FOLDER = "claims"


@dataclass(frozen=True)
class Outline:
    docstring: str = ""
    imports_theorycheck: bool = False
    neighbours: tuple[Path, ...] = ()  # the author's files that it imports, in that order
    reach: int = 0  # how many folders its relative imports climb
    contents: tuple[str, ...] = ()  # the reading order that an __init__.py lists
    contents_line: int = 1
    parses: bool = True


class Outlines(dict[Path, Outline]):
    """Outlines by path. Each file is read when it is first asked for."""

    def __missing__(self, path: Path) -> Outline:
        self[path] = _read(path)
        return self[path]

    def closure(self, path: Path) -> list[Path]:
        """The file, and all the author's files that it imports, directly or not."""
        found = [path]
        for file in found:
            found += [other for other in self[file].neighbours if other not in found]
        return found

    def uses_theorycheck(self, path: Path) -> bool:
        return any(self[file].imports_theorycheck for file in self.closure(path))


def _read(path: Path) -> Outline:
    source = b""
    try:
        source = path.read_bytes()
        # The loader reports what is wrong with the file, so nothing is said here.
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        # Without its zero bytes, a file saved as UTF-16 is recognised too.
        return Outline(
            imports_theorycheck=b"theorycheck" in source.replace(b"\0", b""), parses=False
        )
    imports = list(_imports(tree))
    contents, line = _contents(tree)
    return Outline(
        docstring=ast.get_docstring(tree) or "",
        imports_theorycheck=any(
            not level and parts[0] == "theorycheck" for level, parts in imports
        ),
        neighbours=tuple(dict.fromkeys(f for each in imports for f in _targets(path, *each))),
        reach=max([0, *(level - 1 for level, _ in imports)]),
        contents=contents,
        contents_line=line,
    )


def _imports(node: ast.AST) -> Iterator[tuple[int, list[str]]]:
    """The number of leading dots and the parts of each name that is imported."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from ((0, alias.name.split(".")) for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            module = child.module.split(".") if child.module else []
            yield from ((child.level, [*module, alias.name]) for alias in child.names)
        elif not isinstance(child, ast.expr):
            yield from _imports(child)


def _targets(path: Path, level: int, parts: list[str]) -> Iterator[Path]:
    folders = list(path.parents)
    if level:
        folders = folders[level - 1 : level]
    else:  # the loader looks beside the file, and upwards within a claims folder
        names = [folder.name for folder in folders]
        folders = folders[: names.index(CLAIMS_FOLDER) + 1 if CLAIMS_FOLDER in names else 1]
    for folder in folders:
        for length in range(0 if level else 1, len(parts) + 1):
            stem = folder.joinpath(*parts[:length])
            files = [stem / "__init__.py", *([Path(f"{stem}.py")] if length else [])]
            yield from (file for file in files if file != path and os.path.isfile(file))


def _contents(tree: ast.Module) -> tuple[tuple[str, ...], int]:
    for node in tree.body:
        match node:
            case ast.Assign(
                [ast.Name("contents")], ast.List(items) | ast.Tuple(items)
            ) | ast.AnnAssign(ast.Name("contents"), _, ast.List(items) | ast.Tuple(items)):
                names = (i.value if isinstance(i, ast.Constant) else ast.unparse(i) for i in items)
                return tuple(map(str, names)), node.lineno
    return (), 1
