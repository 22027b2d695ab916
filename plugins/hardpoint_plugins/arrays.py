"""numpy, imported on first use. Whatever every start loads must take it from here."""

from typing import TYPE_CHECKING, Any

from hardpoint import lazy_import

__all__ = ["Array", "Float32s", "Float64s", "np"]

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array = NDArray[Any]
    Float32s = NDArray[np.float32]
    Float64s = NDArray[np.float64]
else:
    np = lazy_import("numpy")
    Array = Float32s = Float64s = object
