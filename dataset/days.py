"""The day, apart from the store, whose import is slow."""

from datetime import date, datetime


def today() -> date:
    """History is kept by the user's own calendar."""
    return datetime.now().astimezone().date()
