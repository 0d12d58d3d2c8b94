"""What a careful reader asks of a claim that stands."""

from theorycheck.audit.hypotheses import audit_hypotheses
from theorycheck.audit.sharpness import sharpness_of
from theorycheck.audit.trial import Decide
from theorycheck.audit.variants import audit_variants
from theorycheck.language.claim import Claim
from theorycheck.results import Audit
from theorycheck.verdicts import Proved, Supported, Verdict

__all__ = ["audit"]


def audit(claim: Claim, verdict: Verdict, decide: Decide, *, seed: int = 0) -> Audit:
    """Is each hypothesis needed, how sharp is the bound, and could the check have failed?"""
    if not isinstance(verdict, Proved | Supported):
        return Audit([], [], [])
    return Audit(
        hypotheses=audit_hypotheses(claim, decide),
        sharpness=sharpness_of(claim, verdict, seed),
        variants=list(audit_variants(claim, decide)),
    )
