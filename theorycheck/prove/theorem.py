"""From a statement to its proof: the hints first, then definedness, then the conclusion."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from theorycheck.evidence import Certificate, Effort, OpenGoal, Proof, Step
from theorycheck.kernel.admission import about_sizes
from theorycheck.kernel.budget import Budget, OutOfWorkError, TooLargeError
from theorycheck.kernel.check import Checker, obligations
from theorycheck.kernel.errors import RejectedError
from theorycheck.kernel.existence import kept_apart, with_values
from theorycheck.kernel.goal import Goal
from theorycheck.kernel.hypotheses import is_doubtful
from theorycheck.language import build
from theorycheck.language.chance.explicit import explicit
from theorycheck.language.crashes import ADVICE
from theorycheck.language.definedness import conditions
from theorycheck.language.function_classes import with_requirements
from theorycheck.language.hints import step_number
from theorycheck.language.printing.latex import latex
from theorycheck.language.statement import RANDOM_OPS, Statement
from theorycheck.language.terms import Op, Term, substitute, walk
from theorycheck.prove import constants
from theorycheck.prove.arithmetic import Strength
from theorycheck.prove.explain.writing import certificates_in, idea_of, proof_of, write
from theorycheck.prove.goals import Lemma, Plan
from theorycheck.prove.identities import FalseIdentityError, second_opinion
from theorycheck.prove.script import Script
from theorycheck.prove.search import Move, Search
from theorycheck.prove.steps import following, is_over_unknowns, recursions
from theorycheck.prove.tactics import TACTICS
from theorycheck.prove.tactics.induction import first_value

_LIGHT = Strength(tiers=2, rounds=10, limit=5_000, setbacks=0)
_FIRM = Strength(tiers=3, rounds=24, limit=30_000, setbacks=2, eager=True)
_HEAVY = Strength(tiers=3, rounds=60, limit=100_000, setbacks=4, eager=True)
# The work allowed for the conclusion and for each hint, and the solver's strength in each round.
_EFFORTS: dict[Effort, tuple[int, tuple[Strength, ...]]] = {
    "quick": (900_000, (_LIGHT, _FIRM)),
    "normal": (1_200_000, (_LIGHT, _FIRM)),
    "thorough": (20_000_000, (_LIGHT, _FIRM, _HEAVY)),
}
_FOR_A_METHOD = 4_000_000  # on unknown functions: it needs a potential, and then three proofs
_MAX_SHOWN = 5
_MAX_REFUSALS = 2  # after each, the search begins again without the step that the kernel refused


class _UnprovedError(Exception):
    def __init__(self, goal: Goal, task: str) -> None:
        self.goal, self.task = goal, task


def prove(
    statement: Statement,
    *,
    lemmas: Sequence[Lemma] = (),
    hints: Sequence[Term] = (),
    effort: Effort = "normal",
) -> Proof | OpenGoal:
    """Show that the conclusion is defined and true wherever the hypotheses are.

    `lemmas` are taken on trust; each hint is proved. Contradictory hypotheses prove anything, so
    the caller needs a point that meets them.
    """
    claimed = with_requirements(statement)
    plain = explicit(claimed)
    if any(term.op in RANDOM_OPS for term in walk(*plain.subterms, *hints)):
        return OpenGoal(latex(statement.conclusion), "Random quantities are tested, not proved.")
    usable = [Lemma(lemma.title, with_requirements(lemma.statement)) for lemma in lemmas]
    for values in constants.values(plain, kept_apart([lemma.statement for lemma in usable])):
        lines = [substitute(hint, values) for hint in hints] if values else hints
        outcome = _attempt(claimed, with_values(plain, values), usable, lines, effort)
        if isinstance(outcome, Proof):
            chosen = [Step("We take this constant:", latex(build.eq(*x))) for x in values.items()]
            return replace(outcome, steps=[*chosen, *outcome.steps])
    return outcome


def _attempt(
    claimed: Statement,
    statement: Statement,
    lemmas: Sequence[Lemma],
    hints: Sequence[Term],
    effort: Effort,
    barred: Sequence[Move] = (),
) -> Proof | OpenGoal:
    """`statement` is the claim, with a value for each constant."""
    known, _ = obligations(statement)
    prover = _Prover(lemmas, effort, barred)
    prover.search.landmarks = _sides(statement.conclusion)
    try:
        with prover.search.budget.counting():
            steps = prover.steps(statement, hints)
        checked = prover.checker.theorem(claimed)
    except (OutOfWorkError, TooLargeError):
        return _open_goal(_UnprovedError(known, "the claim"), known)
    except _UnprovedError as failure:
        return _open_goal(failure, known)
    except RejectedError as rejection:
        if (refused := prover.search.refused) and len(barred) < _MAX_REFUSALS:
            other = _attempt(claimed, statement, lemmas, hints, effort, [*barred, refused[0]])
            if isinstance(other, Proof):
                return other
        reason = f"The search found a proof, but the kernel did not accept it. {rejection.args[0]}"
        return OpenGoal(latex(statement.conclusion), reason)
    try:
        identities = second_opinion(prover.checker.kernel.contexts)
    except FalseIdentityError as fault:
        reason = "A proof was found, but it rests on this identity, which is false."
        reason += f" That is a fault of theorycheck. {ADVICE}"
        return OpenGoal(latex(build.eq(*fault.args)), reason)
    return replace(
        proof_of(checked, steps),
        identities=identities,
        certificates=prover.certificates,
        idea=prover.idea,
    )


class _Prover:
    def __init__(self, lemmas: Sequence[Lemma], effort: Effort, barred: Sequence[Move]) -> None:
        titles, given = [each.title for each in lemmas], [each.statement for each in lemmas]
        apart = list(map(Lemma, titles, kept_apart(given)))
        self.search = Search(TACTICS, Budget(0), apart, barred)
        self.certificates: list[Certificate] = []
        self.idea = ""
        self.checker, self._effort = Checker(given), effort

    def steps(self, statement: Statement, hints: Sequence[Term]) -> list[Step]:
        search, steps = self.search, []
        known, given = obligations(statement)[0], statement.hypotheses
        known, settled = _without_doubts(known, given, search)
        given = known.hypotheses if any(map(is_doubtful, given)) else given
        for number, hint in enumerate(_statements(hints, known, search), 1):
            lemma = Lemma(f"hint {number}", Statement(given, hint))
            steps.append(Step(f"Hint {number}. We first show:", latex(hint), kind="heading"))
            steps += self._establish(lemma.statement, known, [], lemma.title, hint)
            search.lemmas.append(lemma)
            search.known.append(lemma)
        if steps:
            steps.append(Step("Now the claim itself:", latex(known.conclusion), kind="heading"))
        shown = known.conclusion if steps else None
        return steps + self._establish(statement, known, settled, "the claim", shown)

    def _establish(
        self, statement: Statement, known: Goal, settled: list[Plan], task: str, shown: Term | None
    ) -> list[Step]:
        work, rounds = _EFFORTS[self._effort]
        is_long = is_over_unknowns(*(run.node for run in recursions(known.conclusion)))
        is_long |= statement.has_random_variables
        has_products = any(term.op is Op.PRODUCT for term in walk(known.conclusion))
        if has_products or is_over_unknowns(known.conclusion):  # each member obeys some rule
            is_long |= any(h.op is Op.FOR_ALL for h in statement.hypotheses)
        self.search.budget.refill(max(work, _FOR_A_METHOD * is_long))
        goal, defined = known.concluding(statement.conclusion), []
        subject, sizes = f"that {task} is defined", about_sizes(obligations(statement)[0])
        sized = sizes and _derive(sizes, self.search, rounds, subject)
        for condition in obligations(statement)[1]:
            if condition not in known.hypotheses:
                defined.append(_derive(goal.concluding(condition), self.search, rounds, subject))
                goal = goal.assuming(condition)
        main = _derive(goal, self.search, rounds, task)
        self.checker.begin(statement)
        script = Script(self.checker, self.search)
        if sized:
            script.carry_out(sized)
        for plan in (*settled, *defined, main):
            with script.having(plan.goal.conclusion):
                script.carry_out(plan)
        script.obvious()
        self.certificates += certificates_in(main)
        turns = "; then ".join(idea_of(main))
        self.idea = f"{turns[:1].upper()}{turns[1:]}." * bool(turns)
        return write(defined, main, shown)


def _without_doubts(
    goal: Goal, hypotheses: Sequence[Term], search: Search
) -> tuple[Goal, list[Plan]]:
    """A doubtful hypothesis counts in full once the others show that all of it is defined."""
    search.budget.refill(_EFFORTS["quick"][0])
    search.begin_round(_LIGHT)
    plans: list[Plan] = []
    for hypothesis in filter(is_doubtful, hypotheses):
        needed = conditions(hypothesis)
        goals = [goal.assuming(*needed[:k]).concluding(each) for k, each in enumerate(needed)]
        if all(map(search.probe, goals)):
            plans += filter(None, map(search.prove, goals))
            goal = goal.assuming(*needed, hypothesis)
    return goal, plans


def _sides(statement: Term) -> list[Term]:
    relations = (term for term in walk(statement) if term.op in (Op.LE, Op.LT, Op.EQ))
    return [side for term in relations for side in term.args if side.free <= statement.free]


def _statements(hints: Sequence[Term], goal: Goal, search: Search) -> Iterator[Term]:
    """An expression in the step number is a potential: it never rises."""
    for hint in hints:
        if hint.is_statement:
            yield hint
            continue
        search.budget.refill(_EFFORTS["quick"][0])
        t = step_number(hint, goal.dimensions)
        if t is None or (first := first_value(goal, search, t)) is None:
            raise _UnprovedError(
                goal.concluding(hint), "a potential that is a scalar in one step number"
            )
        yield build.le(following(hint, t), hint)
        yield build.le(hint, substitute(hint, {t: build.number(first)}))


def _derive(goal: Goal, search: Search, rounds: Sequence[Strength], task: str) -> Plan:
    remaining = None
    try:
        for strength in rounds:
            search.begin_round(strength)
            # The last round stops short too, so that it can say where it was stuck.
            with search.budget.share(0.9 if strength is rounds[-1] else 0.8):
                if derivation := search.prove(goal):
                    return derivation
            remaining = remaining or search.stuck
    except OutOfWorkError:
        pass
    raise _UnprovedError(remaining or goal, task)


def _open_goal(failure: _UnprovedError, known: Goal) -> OpenGoal:
    goal = failure.goal
    if not goal.conclusion.is_statement:
        return OpenGoal(latex(goal.conclusion), f"A hint must be a statement, or {failure.task}.")
    added = [
        h for h in goal.hypotheses if h not in known.hypotheses and h.op in (Op.LE, Op.LT, Op.EQ)
    ]
    given = ", ".join(f"${latex(hypothesis)}$" for hypothesis in added[-_MAX_SHOWN:])
    return OpenGoal(
        latex(goal.conclusion),
        f"This remained in the attempt to prove {failure.task}"
        + (f", given also {given}." if given else ".")
        + " Give a step towards it with via=[...], or a lemma with using=[...].",
    )
