"""Loads claim files as a private package, through the rewrite."""

import ast
import hashlib
import importlib
import importlib.util
import linecache
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from theorycheck.language.claim import BrokenClaim, Claim
from theorycheck.language.loading import as_typed
from theorycheck.language.loading.attempts import ATTEMPT, attempt, guarded
from theorycheck.language.loading.escapes import prose
from theorycheck.language.loading.neighbours import RelativeImports
from theorycheck.language.loading.rewrite import RUNTIME, AsTyped

_PREFIX = "_theorycheck_"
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
    return ClaimFile(prose(module.__doc__ or ""), vars(module).get("__claims__", {}))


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
        tree = RelativeImports(self.file, self.root).visit(tree)
        tree = guarded(tree, AsTyped(source))
        code = compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True)
        namespace = vars(module)
        namespace.update({RUNTIME: as_typed, ATTEMPT: partial(attempt, filename)})
        exec(code, namespace)
        namespace["__claims__"] = self._own_claims(namespace)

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
