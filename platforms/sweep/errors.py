"""The error that every part of the sweep reports."""


class UsageError(Exception):
    """Bad input. The message names place, value and remedy."""
