"""What a Python file says about itself, read without running it."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Outline:
    docstring: str = ""
    imports_theorycheck: bool = False
    neighbours: tuple[Path, ...] = ()  # the files that it imports relatively, in that order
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
        """The file, and all that it imports relatively, directly or not."""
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
    relative = [node for node in imports if isinstance(node, ast.ImportFrom) and node.level]
    contents, line = _contents(tree)
    return Outline(
        docstring=ast.get_docstring(tree) or "",
        imports_theorycheck=any(map(_names_theorycheck, imports)),
        neighbours=tuple(dict.fromkeys(f for node in relative for f in _targets(path, node))),
        reach=max((node.level - 1 for node in relative), default=0),
        contents=contents,
        contents_line=line,
    )


def _imports(node: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import | ast.ImportFrom):
            yield child
        elif not isinstance(child, ast.expr):
            yield from _imports(child)


def _names_theorycheck(node: ast.Import | ast.ImportFrom) -> bool:
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    else:
        modules = [] if node.level else [node.module or ""]
    return any(module.partition(".")[0] == "theorycheck" for module in modules)


def _targets(path: Path, node: ast.ImportFrom) -> list[Path]:
    if node.level > len(path.parents):
        return []
    module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
    stems = [module, *(module / alias.name for alias in node.names if alias.name != "*")]
    files = (file for stem in stems for file in (Path(f"{stem}.py"), stem / "__init__.py"))
    return [file for file in files if file != path and file.is_file()]


def _contents(tree: ast.Module) -> tuple[tuple[str, ...], int]:
    for node in tree.body:
        match node:
            case ast.Assign(
                [ast.Name("contents")], ast.List(items) | ast.Tuple(items)
            ) | ast.AnnAssign(ast.Name("contents"), _, ast.List(items) | ast.Tuple(items)):
                names = (i.value if isinstance(i, ast.Constant) else ast.unparse(i) for i in items)
                return tuple(map(str, names)), node.lineno
    return (), 1
