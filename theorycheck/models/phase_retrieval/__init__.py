"""Real phase retrieval by Wirtinger flow, in NumPy. `quantities` brings it into claims."""

from theorycheck.models.phase_retrieval.flow import (
    distance,
    gradient,
    hessian,
    spectral_start,
    wirtinger_flow,
)
from theorycheck.models.phase_retrieval.leave_one_out import (
    leave_one_out_gaps,
    leave_one_out_incoherence,
    leave_one_out_path,
)

__all__ = [
    "distance",
    "gradient",
    "hessian",
    "leave_one_out_gaps",
    "leave_one_out_incoherence",
    "leave_one_out_path",
    "spectral_start",
    "wirtinger_flow",
]
