"""The ways in which work on a worst case stops early."""

from theorycheck.language.errors import ClaimError


class Untranslatable(ClaimError):
    """The statement may well be right, but it does not fit a semidefinite program."""


class Rejected(Exception):
    """The weights do not prove the statement."""
