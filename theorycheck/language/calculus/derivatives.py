"""Gradients and Hessians of scalar terms, defined only where the term is differentiable."""

from theorycheck.language import build
from theorycheck.language.calculus.adjoint import matrix_of
from theorycheck.language.calculus.differential import differential, slope
from theorycheck.language.definedness import conditions
from theorycheck.language.terms import Term, fresh

__all__ = ["differential", "gradient", "hessian", "hessian_form"]


def gradient(body: Term, variable: Term) -> Term:
    return _only_where_defined(slope(body, variable), body)


def hessian(body: Term, variable: Term) -> Term:
    """For a scalar or a vector variable."""
    first = gradient(body, variable)
    if variable.is_scalar:
        return gradient(first, variable)
    direction = fresh(variable, first, variable)
    return _only_where_defined(
        matrix_of(differential(first, variable, direction), direction), first
    )


def hessian_form(body: Term, variable: Term, direction: Term) -> Term:
    """The second derivative along a direction in which the variable does not appear."""
    first = build.inner(gradient(body, variable), direction)
    return _only_where_defined(differential(first, variable, direction), first)


def _only_where_defined(derivative: Term, original: Term) -> Term:
    """1/x is the derivative of log x only for x > 0. `a == a` holds exactly where a is defined."""
    if set(conditions(original)) <= set(conditions(derivative)):
        return derivative
    return build.guard(derivative, build.eq(original, original))
