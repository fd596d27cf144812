"""The error that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

FilePath = str | PathLike[str]


class ComsatError(Exception):
    """Bad input or surroundings. The message is meant to be shown as it is, with no traceback."""


def cause_of(error: ComsatError | MemoryError) -> str:
    return "there is not enough memory for it" if isinstance(error, MemoryError) else str(error)


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Turn what goes wrong with a file into a ComsatError that names it."""
    try:
        yield
    except OSError as error:
        raise ComsatError(f"{path}: {error.strerror or error}") from error
    except (ComsatError, MemoryError) as error:
        raise ComsatError(f"{path}: {cause_of(error)}") from error
