"""From a claim about function classes to its verdict."""

from __future__ import annotations

from itertools import islice

from theorycheck.evidence import (
    Approach,
    Certificate,
    Effort,
    Fault,
    OpenGoal,
    Plot,
    Point,
    Proof,
    Search,
    Step,
    Witness,
)
from theorycheck.language.claim import Claim
from theorycheck.language.latex import latex
from theorycheck.language.terms import TRUE
from theorycheck.verdicts import Error, Inconclusive, Proved, Refuted, Supported, Verdict
from theorycheck.worstcase import plots
from theorycheck.worstcase.errors import Untranslatable
from theorycheck.worstcase.irrationals import Irrational
from theorycheck.worstcase.problem import Problem
from theorycheck.worstcase.snippet import snippet
from theorycheck.worstcase.survey import Refutation, Survey, is_rising
from theorycheck.worstcase.trials import Trial
from theorycheck.worstcase.witnesses import dimension

# Beyond this many steps written out, a proof in symbols is out of reach.
_MAX_SYMBOLIC_STEPS = 8
# A solver's margin above this is not rounding error.
_VISIBLE = 1e-7


def decide(claim: Claim, *, seed: int, effort: Effort) -> Verdict:
    try:
        survey = Survey(Problem.of(claim.statement, claim.via), seed, effort)
        try:
            return _decide(claim, survey, effort)
        except Refutation as refutation:
            return _refuted(survey, refutation)
    except Untranslatable as untranslatable:
        return Inconclusive(untranslatable.cause, untranslatable.advice)


def _decide(claim: Claim, survey: Survey, effort: Effort) -> Verdict:
    survey.attack()
    for setting, undefined in survey.undefined:
        if instance := survey.example_at(setting):
            cause = (
                f"The claim is undefined at a point that meets its hypotheses: {undefined.cause}."
            )
            advice = "Rule that point out in assume=, or in the symbol's declaration."
            return Error(Fault(claim.file, claim.line, cause, advice, instance.point()))
    example = next(survey.examples(), None)
    if example is None:
        return Inconclusive(
            "No function and points were found that meet the hypotheses.",
            "Check that the hypotheses don't contradict each other or the class's constants.",
        )
    outcome = _by_certificates(survey, effort) or _by_symbols(claim, survey, effort)
    if isinstance(outcome, Proof):
        search = _search(survey, [], []) if survey.trials else None
        return Proved(outcome, example.point(), search, plots=_curve(survey, survey.curve))
    survey.attack_further()
    return _unproved(survey, outcome)


def _by_certificates(survey: Survey, effort: Effort) -> Proof | None:
    """If the settings that were tried are all that there are."""
    if (coverage := survey.coverage()) is None:
        return None
    if coverage[1] is not TRUE:
        from theorycheck.worstcase.regions import follows

        if not follows(*coverage, effort):
            return None
    certificates = []
    for trial in survey.trials:
        if trial.certificate is None:
            return None
        certificates.append(trial.certificate)
    steps = []
    if survey.ones:
        ones = ", ".join(f"{latex(symbol)} = 1" for symbol in survey.ones)
        reason = "Rescaling the space and the function maps the claim to itself, so we may take"
        steps.append(Step(reason, ones))
    if coverage[1] is not TRUE:
        steps.append(Step("The hypotheses leave only these cases, which have a certificate each."))
    reason = (
        "Suppose that the claim fails. The certificate adds that, the hypotheses and the class's "
        "inequalities, with its weights. The values cancel, and minus a sum of squares is left, "
        "which can't be positive. This was checked exactly. Hence"
    )
    return Proof([*steps, Step(reason, latex(survey.problem.conclusion))], certificates)


def _by_symbols(claim: Claim, survey: Survey, effort: Effort) -> Proof | OpenGoal:
    from theorycheck.worstcase.induction import prove_all
    from theorycheck.worstcase.symbolic import Unproved

    problem = survey.problem
    if not problem.clocks and any(t.steps > _MAX_SYMBOLIC_STEPS for t in survey.trials):
        reason = "No exact certificate covers every value of the parameters."
        return OpenGoal(latex(problem.conclusion), reason)
    try:
        argument = prove_all(problem, claim.via, effort)
    except Unproved as unproved:
        advice = " Give a potential in via=." if problem.clocks and not claim.via else ""
        return OpenGoal(unproved.goal.latex, unproved.goal.reason + advice)
    return Proof(argument.steps or [Step("It holds by arithmetic.")], argument.certificates)


def _unproved(survey: Survey, goal: OpenGoal) -> Verdict:
    if not survey.trials:
        return Inconclusive(
            "No setting that meets the hypotheses could be written out and solved.",
            "State the claim from a small number of steps on, with rational constants.",
            open_goal=goal,
        )
    # The longest runs are only looked at: a certificate would cost more than all the rest.
    long = [
        trial for trial in survey.trials if survey.is_far(trial) and (trial.ratio or 0) < 1 + 1e-5
    ]
    uncertified = [t for t in survey.trials if t not in long and t.certificate is None]
    for trial in uncertified:
        survey.try_to_refute(trial)
    shown = survey.curve or survey.trials[:1]
    curve = _curve(survey, shown)
    for trial in uncertified:
        if reason := _doubt(survey, trial):
            remedy = (
                "Put a little slack into the bound, or test one setting with numbers for the "
                "constants. In a fixed dimension, state the claim for a concrete function."
            )
            return Inconclusive(reason, remedy, open_goal=goal, plots=curve)
    loose = [trial for trial in uncertified if trial.loose_certificate]
    found = [trial.certificate or trial.loose_certificate for trial in shown]
    exact, total = len(survey.trials) - len(uncertified) - len(long), len(survey.trials)
    tried = [f"An exact certificate proves the claim at {exact} of these {total}."]
    unseen = []
    if loose:
        tried.append(f"At {len(loose)} more, one proves it with the bound raised by a millionth.")
        unseen.append("A failure by less than a millionth of the bound.")
    if rest := total - exact - len(loose):
        unseen.append(f"At the {rest} without a certificate, a failure that the solver missed.")
    search = _search(survey, tried, unseen, [each for each in found if each])
    return Supported(search, open_goal=goal, plots=curve)


def _doubt(survey: Survey, trial: Trial) -> str | None:
    """Why a setting with neither a certificate nor a counterexample can't count as support."""
    where = f" at {_words(trial.point)}" if trial.point else ""
    size = dimension(survey.problem, trial.setting)
    ratio, margin = trial.ratio, trial.margin
    if (margin is not None and margin > _VISIBLE) or (
        ratio is not None and ratio > 1 + 1e-5 and not trial.loose_certificate
    ):
        by = f", by a factor of {ratio:.6g}" if ratio is not None and ratio > 1 else ""
        within = f" in dimension {size}" if size else ""
        return f"The solver sees the claim fail{where}{by}, but no exact counterexample was found{within}."
    if margin is None and ratio is None:
        return f"The semidefinite program could not be solved{where}."
    if trial.is_strict and (margin is None or margin > -_VISIBLE):
        return f"The two sides seem to meet{where}, but no exact point was found at which they do."
    return None


def _search(
    survey: Survey,
    tried: list[str],
    unseen: list[str],
    certificates: list[Certificate] | None = None,
) -> Search:
    trials, clock = survey.trials, survey.clock
    count = f"{len(trials)} setting{'s' * (len(trials) > 1)}"
    ranges = []
    for symbol in [*([clock] if clock else []), *survey.varied]:
        values = [float(trial.setting[symbol]) for trial in trials]
        ranges.append(f"${latex(symbol)}$ from {min(values):.4g} to {max(values):.4g}")
    ranges += [f"${latex(symbol)} = 1$, which loses nothing" for symbol in survey.ones]
    opening = f"The worst case over the whole class, in every dimension, at {count}"
    blind = [f"Values of ${latex(symbol)}$ other than those tried." for symbol in survey.varied]
    if clock and len(survey.admissible) > len(survey.ladder):
        rising = is_rising(sorted(trials, key=lambda t: (t.setting[clock], t.ratio or 0))[-2:])
        note = (
            " The worst case was still gaining on the bound."
            if rising and not survey.varied
            else ""
        )
        blind.insert(0, f"Values of ${latex(clock)}$ other than those tried.{note}")
    if survey.undecided:
        blind.append(f"{len(survey.undecided)} settings at which a sign could not be decided.")
    closest = survey.closest
    approach = None
    if closest and closest.ratio is not None:
        sides = [f"{closest.ratio:.7g}", "1"]
        sides = sides[::-1] if survey.problem.conclusion.data else sides
        approach = Approach(closest.point, sides, closest.ratio if closest.ratio > 0 else None)
    return Search(
        [f"{opening}{': ' if ranges else ''}{'; '.join(ranges)}.", *tried],
        approach,
        blind + unseen or ["A failure too small for the solver's precision."],
        certificates or [],
    )


def _refuted(survey: Survey, found: Refutation) -> Refuted:
    instance = found.instance
    forms = (c.form.values() for c in instance.solution.system.constraints)
    numbers = [*instance.numbers, *(value for form in forms for value in form)]
    witness = Witness(
        instance.point(),
        "ball" if any(isinstance(number, Irrational) for number in numbers) else "exact",
        latex(found.failing),
        found.sides,
        snippet(survey.problem, instance, found.failing),
    )
    curve = survey.along(found.trial)
    curve += [] if found.trial in curve or not curve else [found.trial]
    return Refuted(witness, plots=[*plots.graphs(instance), *_curve(survey, curve)])


def _curve(survey: Survey, trials: list[Trial]) -> list[Plot]:
    return plots.against_bound(trials, survey.clock) if survey.clock else []


def _words(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in islice(point.items(), 8))
