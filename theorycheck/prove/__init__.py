"""Proofs for all values and all dimensions. `docs/proofs.md` says what is trusted."""

from theorycheck.prove.goals import Lemma
from theorycheck.prove.theorem import prove

__all__ = ["Lemma", "prove"]
