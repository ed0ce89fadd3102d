"""Decorators for compiled loops, with a disk cache that is safe when a loop calls into another file."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any
"""One row of a structured array, which compiled code reads by attribute."""

_Function = TypeVar("_Function", bound=Callable[..., Any])
_TEXT = Path(__file__).parent / "text"


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first loading all of Numba's compiler, which takes a third of a second and 50 MB."""

    def load_overload(self, signature: object, target: object) -> object:
        rtsys.initialize(target)
        return self._load_overload(signature, target)


def kernel(function: _Function) -> _Function:
    """A loop that Python calls. It may allocate."""
    # Numba checks only a function's own file before it reuses machine code, so the cache folder is named for
    # every file that the function can inline.
    usual = numba.config.CACHE_DIR
    root = Path(usual or os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    numba.config.CACHE_DIR = str(root / "wiresieve" / "kernels" / _sources(Path(function.__code__.co_filename).parent))
    try:
        compiled = numba.njit(nogil=True, error_model="numpy")(function)
        compiled._cache = _QuickCache(function)
        return cast(_Function, compiled)
    finally:
        numba.config.CACHE_DIR = usual


def step(function: _Function) -> _Function:
    """A part of a kernel. It cannot allocate, which spares it the cost of counting references to its arrays."""
    compiler = numba.njit(
        error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
    return cast(_Function, compiler(function))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: object, array: Any, place: Any) -> Any:
    """In compiled code, `prefetch(array, place)` sends for that item without waiting. Any place is safe."""

    def emit(context: Any, builder: Any, _: object, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        data = context.make_array(array)(context, builder, arguments[0]).data
        item = builder.gep(data, [context.cast(builder, arguments[1], place, numba.intp)])
        function = builder.module.declare_intrinsic(
            "llvm.prefetch", [pointer], ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        )
        builder.call(function, [builder.bitcast(item, pointer), number(0), number(3), number(1)])  # read, keep, data

    return numba.void(array, place), emit


@cache
def _sources(folder: Path) -> str:
    sources = [path.read_bytes() for path in sorted({*_TEXT.glob("*.py"), *folder.glob("*.py")})]
    compiled = [source for source in sources if b"encoder.compiled" in source]
    return hashlib.sha256(b"".join([Path(__file__).read_bytes(), *compiled])).hexdigest()[:16]
