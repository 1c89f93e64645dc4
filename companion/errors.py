"""Failures that reach the player as a sentence naming the cause and the remedy."""


class CompanionError(Exception):
    exit_status = 1


class BadInput(CompanionError):
    """The input was refused, and nothing has changed."""

    exit_status = 2
