"""What the prover's tests share."""

from functools import cache
from pathlib import Path

from theorycheck.evidence import Proof
from theorycheck.language.loader import load
from theorycheck.prove import Lemma, prove

CORPUS = Path(__file__).parent / "corpus"


@cache
def claims(name):
    return load(CORPUS / f"{name}.py", CORPUS).claims


def attempt(claim, effort="normal"):
    lemmas = [Lemma(lemma.title, lemma.statement) for lemma in claim.using]
    return prove(claim.statement, lemmas=lemmas, hints=claim.via, effort=effort)


def is_proved(claim, effort="normal"):
    return isinstance(attempt(claim, effort), Proof)
