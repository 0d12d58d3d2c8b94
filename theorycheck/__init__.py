"""Check the mathematics of lectures and papers. Write each theorem as a `Claim`."""

from importlib import import_module
from typing import Any

# Names load on first use, so that `--help` and the pytest plugin don't pay for SymPy.
_HOMES = {
    "language.claim": "Claim",
    "language.definitions": "grad hessian iterate named",
    "language.vocabulary": "diag elementwise exists for_all hadamard inner lambda_max lambda_min "
    "lambda_min_positive max_over min_over norm ones psd rank row_norms sigma_max sigma_min singular_value",
    "language.random": "asymp expectation gtrsim lesssim measured probability sampled whp",
    "language.regions": "everywhere inf_over sup_over",
    "language.function_classes": "convex_function indicator_function minimizes prox "
    "quadratic_function smooth_function subgradient",
    "language.sizes": "size_range",
    "language.figures": "figure",
    "language.errors": "ClaimError",
    "worstcase": "verify_certificate worst_case",
    "interactive": "check",
    "worstcase": "verify_certificate worst_case",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'theorycheck' has no attribute {name!r}")
    return getattr(import_module(f"theorycheck.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: Any) -> None:
    import_module("theorycheck.language.notebook").load_ipython_extension(shell)
