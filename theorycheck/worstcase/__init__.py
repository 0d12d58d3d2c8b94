"""Claims about every function of a class: exact certificates, counterexamples and inductions."""

from theorycheck.worstcase.decision import decide
from theorycheck.worstcase.interface import verify_certificate, worst_case

__all__ = ["decide", "verify_certificate", "worst_case"]
