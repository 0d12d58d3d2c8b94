"""Keeps a mistake in one claim from costing the others in its file."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from theorycheck.language.claim import BrokenClaim, Claim
from theorycheck.language.errors import ClaimError
from theorycheck.language.loading.faults import fault_from
from theorycheck.language.loading.origin import statement_at
from theorycheck.language.loading.rewrite import AsTyped, called_name, can_wait, later
from theorycheck.verdicts import VERDICT_NAMES, VerdictName

ATTEMPT = "__theorycheck_attempt__"  # the global under which guarded code finds `attempt`


class _Heading(NamedTuple):
    """What the syntax alone tells of a claim."""

    name: str
    line: int
    title: str
    expect: VerdictName | None
    taken_on: int | None  # the line of an earlier claim of this name
    is_nameless: bool


def guarded(module: ast.Module, rewrite: AsTyped) -> ast.Module:
    """The rewritten module, in which each top-level `Claim(...)` runs through `attempt`."""
    lines: dict[str, int] = {}
    body = []
    for node in module.body:
        heading = _heading(node, lines)
        node = rewrite.visit(node)
        if heading is not None:
            lines.setdefault(heading.name, heading.line)
            construct = cast(ast.Assign, node).value
            known = ast.Constant(cast(Any, tuple(heading)))
            call = ast.Call(ast.Name(ATTEMPT, ast.Load()), [known, later(construct)], [])
            targets = getattr(node, "targets", None) or [ast.Name(heading.name, ast.Store())]
            node = ast.copy_location(ast.Assign(targets, ast.copy_location(call, construct)), node)
        body.append(node)
    return ast.Module(body, [])


def attempt(file: str, known: tuple[Any, ...], construct: Callable[[], Claim]) -> Any:
    name, line, title, expect, taken_on, is_nameless = _Heading(*known)
    try:
        if is_nameless:
            raise ClaimError("This claim has no name.", "Assign it: my_claim = Claim(...).")
        if taken_on is not None:
            raise ClaimError(
                f"The claim on line {taken_on} is called {name} too, and this one would hide it.",
                "Rename one of them.",
            )
        return construct()
    except Exception as error:
        code, fault = statement_at(file, line)[1], fault_from(error, file, line)
        return BrokenClaim(name, title or name, expect, file, line, code, fault)


def _heading(node: ast.stmt, lines: dict[str, int]) -> _Heading | None:
    call = getattr(node, "value", None)
    if not (isinstance(call, ast.Call) and called_name(call) == "Claim" and can_wait(call)):
        return None
    match node:
        case ast.Assign(targets=[ast.Name(name), *_]) | ast.AnnAssign(target=ast.Name(name)):
            pass
        case ast.Expr():
            name = f"line_{node.lineno}"
        case _:
            return None
    title = getattr(call.args[0], "value", None) if call.args else None
    stated = [getattr(k.value, "value", None) for k in call.keywords if k.arg == "expect"]
    return _Heading(
        name,
        node.lineno,
        title if isinstance(title, str) else "",
        next((verdict for verdict in VERDICT_NAMES if verdict in stated), None),
        lines.get(name),
        isinstance(node, ast.Expr),
    )
