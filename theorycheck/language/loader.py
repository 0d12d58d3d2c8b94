"""Loads claim files as a private package, through the rewrite."""

import ast
import hashlib
import importlib
import importlib.util
import inspect
import linecache
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from theorycheck.language import as_typed
from theorycheck.language.claim import BrokenClaim, Claim
from theorycheck.language.faults import fault_from
from theorycheck.language.origin import statement_at
from theorycheck.language.rewrite import RUNTIME, AsTyped, called_name, can_wait, later
from theorycheck.verdicts import VERDICT_NAMES

_PREFIX = "_theorycheck_"
_ATTEMPT = "__theorycheck_attempt__"
_DOT = "․"  # stands for a dot in a file's name, which would otherwise start a submodule
_roots: dict[str, Path] = {}


@dataclass(frozen=True)
class ClaimFile:
    docstring: str
    claims: dict[str, Claim | BrokenClaim]  # those that this file binds first, in its order


def load(path: Path, root: Path) -> ClaimFile:
    """Run one file of the private package at `root`, once. Raises what the file raises."""
    package = _package(root)
    _roots[package] = root.absolute()
    if _Finder not in map(type, sys.meta_path):
        sys.meta_path.insert(0, _Finder())
    parts = path.absolute().relative_to(root.absolute()).with_suffix("").parts
    parts = parts[:-1] if parts[-1] == "__init__" else parts
    module = importlib.import_module(".".join((package, *(p.replace(".", _DOT) for p in parts))))
    return ClaimFile(inspect.cleandoc(module.__doc__ or ""), vars(module).get("__claims__", {}))


def forget(root: Path) -> None:
    """Make the next `load` read the files under `root` again."""
    package = _package(root)
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]


def _package(root: Path) -> str:
    return _PREFIX + hashlib.sha256(bytes(root.absolute())).hexdigest()[:12]


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, *parts = name.split(".")
        if package not in _roots:
            return None
        place = _roots[package].joinpath(*(part.replace(_DOT, ".") for part in parts))
        file, opening = (
            place.with_name(place.name + ".py") if parts else place,
            place / "__init__.py",
        )
        is_file = bool(parts) and file.is_file() and not opening.is_file()
        if not (is_file or place.is_dir()):
            return None
        source = file if is_file else opening
        spec = ModuleSpec(
            name, _Loader(source, _roots[package]), origin=str(source), is_package=not is_file
        )
        spec.has_location = source.is_file()
        return spec


@dataclass
class _Loader(Loader):
    file: Path
    root: Path

    def exec_module(self, module: ModuleType) -> None:
        if not self.file.is_file():
            return
        content, filename = self.file.read_bytes(), str(self.file)
        tree = ast.parse(content, filename)
        source = importlib.util.decode_source(content)
        # What is shown must be what ran, even if the file is saved again meanwhile.
        linecache.cache[filename] = (
            len(source),
            None,
            [f"{s}\n" for s in source.split("\n")],
            filename,
        )
        self._relative_imports(tree)
        attempts = [node for node in tree.body if _defines_claim(node)]
        tree = AsTyped(source).visit(tree)
        for node in attempts:
            _guard(node)
        code = compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True)
        namespace = vars(module)
        namespace.update({RUNTIME: as_typed, _ATTEMPT: self._attempt})
        exec(code, namespace)
        namespace["__claims__"] = self._own_claims(namespace)

    def _attempt(self, line: int, title: str, expect: Any, construct: Callable[[], Claim]) -> Any:
        try:
            return construct()
        except Exception as error:
            file = str(self.file)
            name, code = statement_at(file, line)
            fault = fault_from(error, file, line)
            return BrokenClaim(name, title or name, expect, file, line, code, fault)

    def _own_claims(self, namespace: dict[str, Any]) -> dict[str, Claim | BrokenClaim]:
        claims: dict[str, Claim | BrokenClaim] = {}
        for name, value in _flattened(namespace):
            if isinstance(value, BrokenClaim) and (value.file, value.name) == (
                str(self.file),
                name,
            ):
                claims[name] = value
            elif isinstance(value, Claim) and not value.collected:
                if value.file != str(self.file):
                    value.file, value.line = str(self.file), 1
                value.name, value.collected = name, True
                claims[name] = value
        return claims

    def _relative_imports(self, tree: ast.Module) -> None:
        """`import helper` finds the file beside this one, as it would in a script."""
        for parent in ast.walk(tree):
            for block in ("body", "orelse", "finalbody"):
                statements = getattr(parent, block, None)
                if isinstance(statements, list):
                    statements[:] = [new for old in statements for new in self._relative(old)]

    def _relative(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.ImportFrom) and not node.level and node.module:
            node.level, node.module = self._neighbour(node.module)
        if not isinstance(node, ast.Import):
            return [node]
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
        if top == self.root.name and _is_local(top, self.root.parent):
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


def _flattened(namespace: dict[str, Any]) -> list[tuple[str, Any]]:
    """Variables first, and then the members of lists and dictionaries, as name[key]."""
    variables = [(name, value) for name, value in namespace.items() if not name.startswith("__")]
    members = [
        (f"{name}[{key}]", member)
        for name, value in variables
        if type(value) in (list, tuple, dict)
        for key, member in (value.items() if isinstance(value, dict) else enumerate(value))
        if isinstance(member, Claim)
    ]
    return variables + members


def _defines_claim(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.Assign)
        and isinstance(node.targets[0], ast.Name)
        and isinstance(node.value, ast.Call)
        and called_name(node.value) == "Claim"
        and can_wait(node.value)
    )


def _guard(node: Any) -> None:
    """A mistake in one claim must not cost the others in its file."""
    call = node.value
    title = next((a.value for a in call.args[:1] if isinstance(getattr(a, "value", None), str)), "")
    stated = [getattr(k.value, "value", None) for k in call.keywords if k.arg == "expect"]
    expect = next((name for name in VERDICT_NAMES if name in stated), None)
    known = [ast.Constant(value) for value in (node.lineno, title, expect)]
    attempt = ast.Call(ast.Name(_ATTEMPT, ast.Load()), [*known, later(call)], [])
    node.value = ast.copy_location(attempt, call)
