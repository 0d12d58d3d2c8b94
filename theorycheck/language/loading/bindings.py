"""Which claims a file that has run states, and under which names."""

import copy
import re
from collections.abc import Iterator
from typing import Any

from theorycheck.evidence import Fault
from theorycheck.language.claim import BrokenClaim, Claim
from theorycheck.language.loading.origin import MADE, statement_at

_DEEPEST = 5  # of lists, dictionaries and classes inside each other


def claims_of(namespace: dict[str, Any], file: str) -> dict[str, Claim | BrokenClaim]:
    """In the file's order. The answer must not depend on which files were loaded before."""
    unnamed: dict[Claim, int] = dict(namespace[MADE])
    claims: dict[str, Claim | BrokenClaim] = {}
    adopted: dict[Claim, Claim] = {}
    level = [item for item in namespace.items() if not re.fullmatch("__.*__", item[0])]
    for depth in range(_DEEPEST):
        for name, value in level:
            if isinstance(value, BrokenClaim) and (value.file, value.name) == (file, name):
                claims[name] = value
            elif isinstance(value, Claim) and value in unnamed:
                claims[name] = _collected(value, name, file, unnamed.pop(value))
            elif isinstance(value, Claim) and not value.collected and value not in adopted:
                # It was built outside the claim folder, and other files may import it too.
                claims[name] = adopted[value] = _collected(copy.copy(value), name, file, 1)
                if depth == 0:  # so that a file which imports it from here gets this file's copy
                    namespace[name] = adopted[value]
        if depth and not unnamed:
            break
        level = [member for name, value in level for member in _members(name, value, namespace)]

    for claim in (*namespace[MADE], *adopted.values()):
        _refer_to_copies(claim, adopted)
    lemmas = {lemma for claim in namespace[MADE] for lemma in claim.using}
    for claim, line in unnamed.items():
        is_reported = isinstance(claims.get(claim.name), BrokenClaim)
        if not (claim.checked_directly or claim in lemmas or is_reported):
            claims[f"line_{line}"] = _lost(claim, file, line)
    return claims


def _refer_to_copies(claim: Claim, copies: dict[Claim, Claim]) -> None:
    claim.using = tuple(copies.get(lemma, lemma) for lemma in claim.using)
    if claim.corrected_by in copies:
        claim.corrected_by = copies[claim.corrected_by]


def _lost(claim: Claim, file: str, line: int) -> BrokenClaim:
    cause = "This claim has no name of its own once the file has run, and so would be skipped."
    advice = "Assign it to a variable that nothing overwrites. In a loop, add it to a list."
    code, fault = statement_at(file, line)[1], Fault(file, line, cause, advice)
    return BrokenClaim(f"line_{line}", claim.title, None, file, line, code, fault)


def _collected(claim: Claim, name: str, file: str, line: int) -> Claim:
    """`line` is where this file asks for a claim that a function of another file builds."""
    if claim.file != file:
        claim.file, claim.line = file, line
    claim.name, claim.collected = name, True
    return claim


def _members(name: str, value: Any, namespace: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    if type(value) in (list, tuple, dict):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        holders = (Claim, list, tuple, dict)
        yield from ((f"{name}[{key}]", each) for key, each in items if isinstance(each, holders))
    elif isinstance(value, type) and value.__module__ == namespace["__name__"]:
        yield from ((f"{name}.{key}", each) for key, each in vars(value).items())
    elif isinstance(value, Claim):
        yield f"{name}.corrected_by", value.corrected_by
