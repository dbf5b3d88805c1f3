"""Quoting a library's error to a user."""


def first_line(error: BaseException) -> str:
    """The gist of a library's error, whose later lines advise programmers."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
