"""The one exception that reaches users."""


class SkillfitError(Exception):
    """The job cannot be done. The message names the input and the cause; the command exits with 2."""


def os_reason(error: OSError) -> str:
    """An operating-system error's cause, without its number or path."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]
