"""What a Python file says about itself, read without running it."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from theorycheck.language.loading.escapes import prose

CLAIMS_FOLDER = "claims"
_CLAIM_AS_TEXT = re.compile(rb"\bClaim\(.*\bholds\s*=", re.DOTALL)
_TEST_AS_TEXT = re.compile(rb"\bdef test")


@dataclass(frozen=True)
class Outline:
    docstring: str = ""
    imports_theorycheck: bool = False
    states_claims: bool = False  # and is no test, no script that checks them, and no mere factory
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
        """True also of a file with claims whose import is missing or misspelt."""
        imports = (self[file].imports_theorycheck for file in self.closure(path))
        return self[path].states_claims or any(imports)


def _read(path: Path) -> Outline:
    source = b""
    try:
        source = path.read_bytes()
        # The loader reports what is wrong with the file, so nothing is said here.
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except PermissionError:  # it may hold claims, so its loading must be seen to fail
        return Outline(imports_theorycheck=True, parses=False)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        # Without its zero bytes, a file saved as UTF-16 is recognised too.
        source = source.replace(b"\0", b"")
        return Outline(
            imports_theorycheck=b"theorycheck" in source,
            states_claims=bool(_CLAIM_AS_TEXT.search(source) and not _TEST_AS_TEXT.search(source)),
            parses=False,
        )
    imports = list(_imports(tree))
    contents, line = _contents(tree)
    return Outline(
        docstring=prose(ast.get_docstring(tree, clean=False) or ""),
        states_claims=b"Claim" in source and _states_claims(tree),
        imports_theorycheck=any(
            not level and parts[0] == "theorycheck" for level, parts in imports
        ),
        neighbours=tuple(dict.fromkeys(f for each in imports for f in _targets(path, *each))),
        reach=max([0, *(level - 1 for level, _ in imports)]),
        contents=contents,
        contents_line=line,
    )


def _states_claims(tree: ast.Module) -> bool:
    claims, in_factories = set(), set[ast.AST]()
    for node in ast.walk(tree):
        match node:
            case ast.Call() if _called(node) == "check":
                return False
            case ast.Call() if _called(node) == "Claim":
                if any(keyword.arg == "holds" for keyword in node.keywords):
                    claims.add(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() if _is_test(node):
                return False
            case ast.FunctionDef() | ast.Lambda():
                inside = set(ast.walk(node))
                if any(isinstance(each, ast.Return | ast.Yield | ast.Lambda) for each in inside):
                    in_factories |= inside
    return bool(claims - in_factories)


def _is_test(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """A statistician's `test_error` may well be a quantity."""
    marks = map(_called, function.decorator_list)
    return function.name.startswith("test") and {"sampled", "measured", "figure"}.isdisjoint(marks)


def _called(node: ast.expr) -> str | None:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return None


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
