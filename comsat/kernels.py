"""Functions compiled by numba, with a cache that is keyed by all that went into them.

numba's own cache looks only at a function's own file, so it serves constants and callees that have changed since,
and it fails on import where no folder can be written.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from comsat.errors import ComsatError
from comsat.folders import cache_folder
from comsat.storage import DAY_SECONDS, atomic_write, check_writable, remove_stale

_Function = TypeVar("_Function", bound=Callable[..., Any])
_ANY_PROCESSOR = "generic", ""  # as `comsat compile` sets it
_DIGEST_BYTES = 32
_UNUSED_DAYS = 30


def kernel(function: _Function, **options: Any) -> _Function:
    """Compile `function` when it is first called. It releases the GIL, and divides by zero as numpy does.

    A kernel of the live path fills arrays that it is given, since making one takes numba long to compile.
    """
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    compiled._cache = _Cache(cast(FunctionType, function), options)
    return cast(_Function, compiled)


def helper(function: _Function) -> _Function:
    """A function that only kernels call, and that is cached as a part of them."""
    return cast(_Function, numba.njit(function, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True))


@intrinsic
def clip(_: Any, value: Any, low: Any, high: Any) -> Any:
    """For kernels, in 64 bits. numba's own `min` and `max` take long to compile."""
    whole = all(isinstance(each, types.Integer) for each in (value, low, high))
    kind = types.int64 if whole else types.float64

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        number, least, most = arguments
        compare = builder.icmp_signed if whole else builder.fcmp_ordered
        capped = builder.select(compare(">", number, most), most, number)
        return builder.select(compare("<", number, least), least, capped)

    return kind(kind, kind, kind), generate


def kernel_folders() -> list[Path]:
    """Where kernels are looked for. A new one goes to the first that can be written, or else is not kept."""
    if chosen := os.environ.get("COMSAT_KERNEL_DIR"):
        return [Path(chosen)]
    return [Path(__file__).parent / "__pycache__" / "kernels", cache_folder() / "kernels"]


def writable_kernel_folder() -> Path:
    """The one that new kernels go to, or a ComsatError."""
    *others, last = kernel_folders()
    for folder in others:
        with suppress(ComsatError):
            check_writable(folder)
            return folder
    check_writable(last)
    return last


class _Cache(caching.NullCache):
    def __init__(self, function: FunctionType, options: dict[str, Any]) -> None:
        self._function, self._options = function, options

    def load_overload(self, signature: Any, context: Any) -> Any:
        triple, *processor = context.codegen().magic_tuple()
        for target in processor, _ANY_PROCESSOR:
            name = self._file_name(signature, triple, *target)
            for folder in kernel_folders():
                with suppress(OSError):
                    content = (folder / name).read_bytes()
                    # Damaged machine code would crash the process.
                    if hashlib.sha256(content[_DIGEST_BYTES:]).digest() == content[:_DIGEST_BYTES]:
                        with suppress(OSError):
                            os.utime(folder / name)
                        rtsys.initialize(context)
                        return compiler.CompileResult._rebuild(context, *pickle.loads(content[_DIGEST_BYTES:]))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return
        name, content = self._file_name(signature, *result.codegen.magic_tuple()), serialize.dumps(result._reduce())
        for folder in kernel_folders():
            with suppress(ComsatError):
                with atomic_write(folder / name) as file:
                    file.write(hashlib.sha256(content).digest() + content)
                _prune_once(folder)
                return

    def _file_name(self, signature: Any, *target: str) -> str:
        options = {name: sorted(value) if isinstance(value, set) else value for name, value in self._options.items()}
        setting = sys.version_info[:2], numba.__version__, np.__version__, target, str(signature), options
        digest = hashlib.sha256(repr([setting, *_ingredients(self._function, set())]).encode())
        return f"{self._function.__name__.strip('_')}-{digest.hexdigest()[:24]}.kernel"


@cache
def _prune_once(folder: Path) -> None:
    """Each upgrade leaves its kernels behind. Loading one touches it, and one that is missed is compiled again."""
    remove_stale(folder.glob(f"*-{'[0-9a-f]' * 24}.kernel"), _UNUSED_DAYS * DAY_SECONDS)


def _ingredients(value: Any, met: set[FunctionType]) -> Iterator[object]:
    """A function's code, and that of its callees, with the value of each global that they read."""
    value = getattr(value, "py_func", getattr(value, "_defn", value))
    if isinstance(value, FunctionType):
        if value.__module__.partition(".")[0] not in ("numba", "numpy") and value not in met:
            met.add(value)
            yield value.__module__, value.__defaults__
            for code in _codes(value.__code__):
                yield code.co_code, code.co_names, [each for each in code.co_consts if not isinstance(each, CodeType)]
                for name in code.co_names:
                    yield from _ingredients(value.__globals__.get(name), met)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    elif isinstance(value, tuple):
        for each in value:
            yield from _ingredients(each, met)
    elif isinstance(value, int | float | str | np.generic | np.dtype):
        yield value
    elif isinstance(value, type):
        yield value.__name__, getattr(value, "_fields", None)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
