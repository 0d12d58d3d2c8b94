"""Faults that reach every tactic, planted while the prover works on false claims.

python benchmarks/planted_faults.py tests/exam/{analysis,probability,optimization}.py

The search is misled about side conditions, so it finds plans. The kernel must refuse them all.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from theorycheck.evidence import Proof
from theorycheck.language.claim import Claim
from theorycheck.language.loading.loader import load
from theorycheck.prove import prove, search, theorem
from theorycheck.prove.goals import Plan, Reduction
from theorycheck.prove.search import Search
from theorycheck.prove.tactics import TACTICS

WORK, SHARE = 400_000, 0.5
misled = set()  # the tactics, in the present attempt


def lying(method, lie, rng):
    """Half of the answers "no" that a tactic gets are replaced."""

    def answer(self, goal, *rest):
        found = method(self, goal, *rest)
        if found or not self._path or self.budget.is_spent or rng.random() > SHARE:
            return found
        misled.add(self._path[-1])
        return lie(goal)

    return answer


FAULTS = {
    "knows": lambda goal: True,
    "prove": lambda goal: Plan(goal, Reduction(""), ()),
}


def outcome(claim, fault, rng):
    rounds = theorem._EFFORTS["normal"][1][-1:]
    with (
        patch.object(Search, fault, lying(getattr(Search, fault), FAULTS[fault], rng)),
        patch.object(search, "is_false", return_value=False),
        patch.dict(theorem._EFFORTS, normal=(WORK, rounds)),
    ):
        try:
            found = prove(claim.formal)
        except Exception:  # a tactic may rely on what it was told
            return "crashed"
    if isinstance(found, Proof):
        return "PROVED"
    return "refused" if "the kernel did not accept it" in found.reason else "no plan"


def false_claims(file):
    answers = json.loads(file.with_suffix(".json").read_text())
    for name, claim in load(file, file.parent).items():
        if not answers[name]["true"] and isinstance(claim, Claim) and claim.formal:
            yield claim


if __name__ == "__main__":
    tally, reached = Counter(), set()
    for claim in (each for file in sys.argv[1:] for each in false_claims(Path(file))):
        for fault in FAULTS:
            misled.clear()
            tally[result := outcome(claim, fault, random.Random(claim.name))] += 1
            reached |= misled if result == "refused" else set()
            print(f"{claim.name:40} {fault:6} {result}", flush=True)
    print(dict(tally), f"Misled in a refused attempt: {len(reached)} of {len(TACTICS)} tactics.")
    print("The others:", *(t.reduce.__name__ for t in TACTICS if t not in reached))
    sys.exit(bool(tally["PROVED"]))
