"""The two ways in which an evaluation ends without a value."""

from theorycheck.language.terms import Term


class Undefined(Exception):
    """The term has no value at this point. In rigorous arithmetic, this is certain."""

    def __init__(self, cause: str, term: Term | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.term = term  # the innermost subterm without a value


class Undecided(Exception):
    """This arithmetic, at this precision, can't tell the value, or whether there is one."""


class OutOfReach(Undecided):
    """More precision would not help: the work cap was reached, or no method applies."""
