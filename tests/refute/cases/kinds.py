"""Claims by the verdict that they deserve."""

from theorycheck import Claim


def false(holds, *assume):
    return Claim("False", holds=holds, assume=list(assume), expect="refuted")


def true(holds, *assume):
    return Claim("True", holds=holds, assume=list(assume))


def undefined(holds, *assume):
    return Claim("Undefined", holds=holds, assume=list(assume), expect="error")
