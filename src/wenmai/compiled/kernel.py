"""How every hot loop is compiled: on first use, cached on disk, without the GIL."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(r"^from wenmai\.([\w.]+) import (\w*)", re.MULTILINE)


@cache
def _announce_compiling() -> None:
    logging.getLogger("wenmai").info("Compiling for this machine. Later runs will not need to.")


@cache
def _stamp(source: Path) -> bytes:
    """Return a hash of a module and of all that it imports from this package."""
    content = source.read_bytes()
    digest = blake2b(content)
    for module, name in _IMPORT.findall(content.decode()):
        base = _PACKAGE.joinpath(*module.split("."))
        for path in filter(Path.is_file, (base.with_suffix(".py"), base / f"{name}.py")):
            digest.update(_stamp(path))
    return digest.digest()


class _QuickCache(FunctionCache):
    """Loads machine code without importing Numba's compiler, which would double our start-up.

    So a kernel may use numbers and arrays only: strings and typed containers need those imports.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba would watch the kernel's own file only, and so keep an upgraded helper's old code.
        self._cache_file._source_stamp = _stamp(Path(function.__code__.co_filename))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            if (code := self._load_overload(sig, target_context)) is None:
                _announce_compiling()
            return code


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a loop that Python calls."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    # Where no folder is writable, each process compiles for itself.
    with suppress(RuntimeError):
        dispatcher._cache = _QuickCache(function)
    return dispatcher


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a helper for kernels alone. It may not allocate, so it counts no references."""
    return numba.njit(
        error_model="numpy",
        forceinline=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        _nrt=False,
    )(function)
