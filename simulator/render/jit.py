"""How the kernel's functions are marked for numba.

They reach pixels by address and check nothing on the way, so each index is bounded where it is made: pixels by the
clip, texels by the source. Counters are unsigned where that spares numba's test for a negative index.
"""

from __future__ import annotations

from typing import Any

from numba.extending import register_jitable

Array = Any  # numba knows more of these than a type checker can
Record = Any
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}  # no exceptions, no reference counts

called = register_jitable(**OPTIONS)
inlined = register_jitable(forceinline=True, **OPTIONS)
# For a quad that is known to be drawn: its corners are finite, so a minimum is one instruction.
inlined_without_nan = register_jitable(forceinline=True, fastmath={"nnan", "nsz"}, **OPTIONS)
