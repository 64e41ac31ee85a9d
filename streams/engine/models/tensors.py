from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Tensor = NDArray[np.float32]


class Tensors:
    """Reads a safetensors file one tensor at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __getitem__(self, name: str) -> Tensor:
        # Opened anew each time: a mapping that stayed open would end up wholly in memory.
        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_tensor(name), np.float32)
