"""Faults that reach every tactic, planted while the prover works on false claims.

python -m benchmarks.planted_faults tests/exam/{analysis,probability,optimization}.py

The search is misled about side conditions and open goals, so it finds plans. The kernel must refuse
them all. Beside the false claims, it gets mutants of the true ones, if those can be refuted.
"""

import json
import random
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from tests.prove.support import perturbed
from theorycheck.decide.attacks import attack
from theorycheck.evidence import Proof
from theorycheck.language.claim import Claim
from theorycheck.language.errors import ClaimError
from theorycheck.language.loading.loader import load
from theorycheck.prove import prove, search, theorem
from theorycheck.prove.goals import Plan, Reduction
from theorycheck.prove.search import Search
from theorycheck.prove.tactics import TACTICS

WORK, SHARE, MUTANTS = 400_000, 0.5, 2
misled = set()  # the tactics that built on a lie, in the present attempt


def lying(method, lie, rng):
    """Half of the answers "no" that a tactic gets are replaced."""

    def answer(self, goal, *rest):
        found = method(self, goal, *rest)
        if found or not self._path or self.budget.is_spent or rng.random() > SHARE:
            return found
        misled.update(self._path)
        return lie(goal)

    return answer


FAULTS = {
    "knows": lambda goal: True,
    "prove": lambda goal: Plan(goal, Reduction(""), ()),
}


def outcome(statement, fault, rng):
    rounds = theorem._EFFORTS["normal"][1][-1:]
    with (
        patch.object(Search, fault, lying(getattr(Search, fault), FAULTS[fault], rng)),
        patch.object(search, "is_false", return_value=False),
        patch.dict(theorem._EFFORTS, normal=(WORK, rounds)),
    ):
        try:
            found = prove(statement)
        except Exception:  # a tactic may rely on what it was told
            return "crashed"
    if isinstance(found, Proof):
        return "PROVED"
    return "refused" if "the kernel did not accept it" in found.reason else "no plan"


def false_statements(file):
    answers = json.loads(file.with_suffix(".json").read_text())
    for name, claim in load(file, file.parent).items():
        if not (isinstance(claim, Claim) and claim.formal):
            continue
        if not answers[name]["true"]:
            yield name, claim.formal
        for number in range(MUTANTS * answers[name]["true"] * (claim.formal is claim.statement)):
            with suppress(ClaimError):
                mutant = perturbed(claim.formal, random.Random(f"{name} {number}"))
                if attack(mutant, seed=0, effort="quick", brief=True).witness:
                    yield f"{name}, mutant {number}", mutant


if __name__ == "__main__":
    tally, reached = Counter(), set()
    for name, statement in (x for file in sys.argv[1:] for x in false_statements(Path(file))):
        for fault in FAULTS:
            misled.clear()
            tally[result := outcome(statement, fault, random.Random(name))] += 1
            reached |= misled if result == "refused" else set()
            print(f"{name:48} {fault:6} {result}", flush=True)
    print(dict(tally), f"Misled in a refused attempt: {len(reached)} of {len(TACTICS)} tactics.")
    print("The others:", *(t.reduce.__name__ for t in TACTICS if t not in reached))
    sys.exit(bool(tally["PROVED"]))
