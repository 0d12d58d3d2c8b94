"""From a claim about function classes to its verdict."""

from __future__ import annotations

from theorycheck.evidence import Effort, Fault, OpenGoal, Proof, Step
from theorycheck.language.claim import Claim
from theorycheck.language.printing.latex import latex
from theorycheck.language.terms import TRUE
from theorycheck.verdicts import Error, Inconclusive, Proved, Supported, Verdict
from theorycheck.worstcase import findings
from theorycheck.worstcase.errors import Untranslatable
from theorycheck.worstcase.problem import Problem
from theorycheck.worstcase.survey import Refutation, Survey

# Beyond this many steps written out, a proof in symbols is out of reach.
_MAX_SYMBOLIC_STEPS = 8
# How many tight settings are searched for a failure that is too small for the solver.
_BORDERLINE = 3


def decide(claim: Claim, *, seed: int, effort: Effort) -> Verdict:
    """Attack first, so that a counterexample outranks everything else. Then try to prove."""
    try:
        survey = Survey(Problem.of(claim.statement, claim.via), seed, effort)
        try:
            return _decide(claim, survey, effort)
        except Refutation as refutation:
            return findings.refuted(survey, refutation)
    except Untranslatable as untranslatable:
        return Inconclusive(untranslatable.cause, untranslatable.advice)


def _decide(claim: Claim, survey: Survey, effort: Effort) -> Verdict:
    survey.attack()
    if error := _undefined(claim, survey):
        return error
    example = next(survey.examples(), None)
    if example is None:
        return Inconclusive(
            "No function and points were found that meet the hypotheses.",
            "Check that the hypotheses don't contradict each other or the class's constants.",
        )
    outcome = _by_certificates(survey, effort) or _by_symbols(survey, effort)
    if isinstance(outcome, OpenGoal):
        return _undefined(claim, survey) or _unproved(survey, outcome)
    names = [
        Step("Give this length a name.", f"{latex(symbol)} = {latex(norm)}")
        for norm, symbol in survey.problem.lengths
    ]
    return Proved(
        Proof([*names, *outcome.steps], outcome.certificates),
        example.point(),
        findings.search(survey) if survey.trials else None,
        plots=findings.curve(survey, survey.curve),
    )


def _undefined(claim: Claim, survey: Survey) -> Error | None:
    for setting, undefined in survey.undefined:
        if instance := survey.example_at(setting):
            cause = f"The statement is undefined at a point of its domain: {undefined.cause}."
            advice = "Add a hypothesis that excludes this point, or narrow a symbol's domain."
            return Error(Fault(claim.file, claim.line, cause, advice, instance.point()))
    return None


def _by_certificates(survey: Survey, effort: Effort) -> Proof | None:
    """If the settings that were tried are all that there are."""
    if (coverage := survey.coverage()) is None:
        return None
    conditions, cases = coverage
    if cases is not TRUE:
        from theorycheck.worstcase.regions import follows

        if not follows(conditions, cases, effort):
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
    if cases is not TRUE:
        steps.append(Step("The hypotheses leave finitely many cases. Each has a certificate."))
    reason = (
        "Suppose that the claim fails. The certificate adds up that assumption, the hypotheses and "
        "the class's inequalities, each with a weight. The values cancel, and minus a sum of "
        "squares is left, which can't be positive. This was checked exactly. Hence"
    )
    return Proof([*steps, Step(reason, latex(survey.problem.conclusion))], certificates)


def _by_symbols(survey: Survey, effort: Effort) -> Proof | OpenGoal:
    # Imported here, since a claim about one setting needs neither the prover nor z3.
    from theorycheck.worstcase.induction import prove_all
    from theorycheck.worstcase.symbolic import Unproved

    problem = survey.problem
    if not problem.clocks and any(t.steps > _MAX_SYMBOLIC_STEPS for t in survey.trials):
        reason = "No exact certificate covers every value of the parameters."
        return OpenGoal(latex(problem.conclusion), reason)
    try:
        argument = prove_all(problem, effort)
    except Unproved as unproved:
        survey.attack_at(unproved.suspects)
        advice = " Give a potential in via=." if problem.clocks and not problem.hints else ""
        return OpenGoal(unproved.goal.latex, unproved.goal.reason + advice)
    return Proof(argument.steps or [Step("It holds by arithmetic.")], argument.certificates)


def _unproved(survey: Survey, goal: OpenGoal) -> Verdict:
    if not survey.trials:
        return Inconclusive(
            "No setting that meets the hypotheses could be written out and solved.",
            "State the claim from a small number of steps on, with rational constants.",
            open_goal=goal,
        )
    curves = survey.attack_further()
    # The longest runs are only looked at: a certificate would cost more than all the rest.
    examined = [trial for trial in survey.trials if not survey.is_far(trial) or trial.seems_to_fail]
    uncertified = [trial for trial in examined if trial.certificate is None]
    for trial in uncertified:
        survey.confirm(trial, trial.instance)
    for trial in uncertified[:_BORDERLINE]:
        survey.confirm(trial, trial.borderline_instance())
    shown = curves[0] if curves and curves[0] else survey.trials[:1]
    plots = findings.curve(survey, shown)
    if doubt := findings.doubt(survey, uncertified) or findings.growth(survey, shown):
        return Inconclusive(*doubt, open_goal=goal, plots=plots)
    loose = sum(trial.loose_certificate is not None for trial in uncertified)
    kept = [trial.certificate or trial.loose_certificate for trial in shown if trial in examined]
    search = findings.search(
        survey, (len(examined) - len(uncertified), loose), [*filter(None, kept)]
    )
    return Supported(search, open_goal=goal, plots=plots)
