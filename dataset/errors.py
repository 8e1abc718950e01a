class InputError(ValueError):
    """A problem that the user can fix. The message is one line and names the cause."""
