"""The work that is done in a worker. An author's exception comes back as data.

The scheduler imports this file only to name its functions. They import what they need when they
run, so that the scheduler never pays for SymPy.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from theorycheck.evidence import Fault, Packed, Record
from theorycheck.latex.files import DOCUMENTS, project_of
from theorycheck.results import Audit, Drawing, Finding, Repair, Result, Row
from theorycheck.run.entries import Entry, Origin, failed_file
from theorycheck.run.messages import Workplace
from theorycheck.run.settings import Settings
from theorycheck.run.sources import Source, located
from theorycheck.verdicts import Proved, Refuted, Verdict

if TYPE_CHECKING:
    from theorycheck.language.claim import BrokenClaim, Claim

Value = TypeVar("Value")


class Request(Record, frozen=True):
    """A batch of trials that a random claim needs. Only workers unpickle it."""

    affinity: int
    batch: bytes


def warm_up(place: Workplace) -> None:
    import_module("theorycheck.language.loading.loader")
    import_module("theorycheck.run.describe")


def load(source: Source, place: Workplace) -> list[Entry]:
    from theorycheck.run.describe import entry_of, fault_of

    try:
        claims = claims_in(source, place)
    except BaseException as error:
        file = str(located(source.file, place.base))
        return [failed_file(source.file, fault_of(error, file, 1, place.base))]
    unchecked = getattr(claims, "unchecked", 0)
    entries = (entry_of(claim, place.base, source) for claim in claims.values())
    return [replace(entry, unchecked=unchecked) for entry in entries]


def on_claim(
    origin: Origin, work: Callable[[Claim, Workplace], Value], place: Workplace
) -> Value | Fault:
    """What `work` makes of the claim, or the fault that stopped it."""
    from theorycheck.language.claim import Claim
    from theorycheck.language.errors import ClaimError
    from theorycheck.run.describe import fault_of, fingerprint
    from theorycheck.run.isolation import settings_restored

    file, line = str(located(origin.source.file, place.base)), 1
    try:
        claim = claims_in(origin.source, place).get(origin.name)
        if claim:
            file, line = claim.file, claim.line
        # Or the statement that the reader sees would get the verdict on another.
        if not (isinstance(claim, Claim) and fingerprint(claim) == origin.fingerprint):
            raise ClaimError(
                f"{origin.name} is no longer the statement that it was when the run began.",
                "Check again. If no file was edited, make this one load the same way every time: "
                "give each generator a seed, as in np.random.default_rng(0).",
            )
        with settings_restored():
            return work(claim, place)
    except BaseException as error:
        return fault_of(error, file, line, place.base)


def decide(settings: Settings, claim: Claim, place: Workplace) -> Verdict:
    """A whole claim in this process. The guard's clock starts again with each batch of trials."""
    from theorycheck.run.cache import decided
    from theorycheck.run.describe import portable_verdict

    if not claim.statement.is_random:
        verdict = _with_lemmas(decided(claim, settings), claim, settings)
        return portable_verdict(verdict, place.base)
    observed: list[bytes] = []
    while isinstance(requests := look(settings, observed, claim, place), list):
        for request in requests:
            observed.append(observe(request, claim, place))
            place.report_progress()
    return requests


def _with_lemmas(verdict: Verdict, claim: Claim, settings: Settings) -> Verdict:
    """A proof takes along the derivations of its lemmas, which may be no claims of the run."""
    from theorycheck.run.cache import decided

    if not isinstance(verdict, Proved):
        return verdict
    found: dict[Packed, None] = {}
    seen, waiting = set(), list(claim.using)
    while waiting:
        if (lemma := waiting.pop()) not in seen:
            seen.add(lemma)
            if isinstance(proved := decided(lemma, settings), Proved):
                found |= dict.fromkeys((proved.proof.derivation, *proved.proof.lemmas))
                waiting += [] if proved.proof.lemmas else lemma.using
    return replace(verdict, proof=replace(verdict.proof, lemmas=list(filter(None, found))))


def decide_after(
    settings: Settings, proved: Mapping[str, Proved], claim: Claim, place: Workplace
) -> Verdict:
    """Decides it, without proving again the lemmas, by id, that another worker has proved."""
    from theorycheck.decide import remember
    from theorycheck.run.describe import id_of

    for lemma in claim.using:
        if lemma.collected and (verdict := proved.get(id_of(lemma, place.base))):
            remember(lemma, settings.seed, settings.effort, verdict)
    return decide(settings, claim, place)


def look(
    settings: Settings, observed: Sequence[bytes], claim: Claim, place: Workplace
) -> Verdict | list[Request]:
    """The verdict on a random claim if the trials so far settle it, or else the trials to run."""
    from theorycheck.run.cache import keeper, recalled
    from theorycheck.run.describe import portable_verdict

    if not observed and (verdict := recalled(claim, settings)):
        return portable_verdict(_with_lemmas(verdict, claim, settings), place.base)
    from theorycheck.decide import without_trials
    from theorycheck.decide.trials import advance

    seen, keep = [pickle.loads(each) for each in observed], keeper(settings)
    certain = None if seen else without_trials(claim, settings.seed, settings.effort)
    step = certain or advance(claim, seed=settings.seed, effort=settings.effort, observed=seen)
    if isinstance(step, list):
        return [Request(batch.affinity, pickle.dumps(batch)) for batch in step]
    keep(claim, "verdict", step)
    return portable_verdict(_with_lemmas(step, claim, settings), place.base)


def observe(request: Request, claim: Claim, place: Workplace) -> bytes:
    from theorycheck.estimate import observe

    return pickle.dumps(observe(claim, pickle.loads(request.batch), place.report_progress))


def audit(settings: Settings, verdict: Verdict, claim: Claim, place: Workplace) -> Audit:
    from theorycheck.audit import audit

    return audit(claim, verdict, partial(_decide_variant, settings, place), seed=settings.seed)


def repair(settings: Settings, verdict: Refuted, claim: Claim, place: Workplace) -> list[Repair]:
    from theorycheck.run.cache import keeper, stored

    found: list[Repair] | None = stored(claim, settings, "repairs", list[Repair])
    if found is not None:
        return found
    from theorycheck.audit.repairs import repairs

    keep = keeper(settings)
    found = repairs(claim, verdict, settings.seed, settings.effort, place.report_progress)
    keep(claim, "repairs", found)
    return found


def mark_lines(settings: Settings, claim: Claim, place: Workplace) -> list[Row]:
    from theorycheck.audit.lines import marked

    return marked(claim, partial(_decide_variant, settings, place))


def _decide_variant(settings: Settings, place: Workplace, variant: Claim) -> Verdict:
    place.report_progress()
    return decide(settings, variant, place)


def paint(settings: Settings, index: int, claim: Claim, place: Workplace) -> Drawing:
    from theorycheck.run.describe import portable_fault
    from theorycheck.run.drawing import draw

    drawing = draw(claim, index, settings.seed, settings.effort)
    return replace(drawing, fault=drawing.fault and portable_fault(drawing.fault, place.base))


def verify_result(result: Result, spell_out: bool, place: Workplace) -> Finding:
    from theorycheck.verify.results import verify_result

    return verify_result(result, spell_out)


def verify_lemma(derivation: Packed, place: Workplace) -> Finding:
    from theorycheck.verify.results import verify_lemma

    return verify_lemma(derivation)


def claims_in(source: Source, place: Workplace) -> dict[str, Claim | BrokenClaim]:
    from theorycheck.language.loading.loader import load
    from theorycheck.run.isolation import global_generators_seeded, settings_restored

    if source not in place.loaded:
        path, root = located(source.file, place.base), located(source.root, place.base)
        place.report_progress()
        if path.suffix in DOCUMENTS:
            from theorycheck.latex.links import read

            place.loaded[source] = read(path, project_of(path, place.base))
        else:
            with settings_restored(), global_generators_seeded(0):
                place.loaded[source] = load(path, root)
        place.report_progress()
    claims: dict[str, Claim | BrokenClaim] = place.loaded[source]
    return claims
