"""The error that a wrong call raises."""


class UsageError(Exception):
    """The call can't be carried out. The message says why, and what to do."""
