"""A small pen for writing ONNX graphs, whose weights go straight to disk."""

import itertools
from pathlib import Path
from typing import IO, Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from streams.engine.models.tensors import Tensor

Operand = str | int | float | list[int] | NDArray[Any]

# With the full 8 bits, sums overflow on CPUs without VNNI and the text is silently nonsense.
LARGEST_WEIGHT = 63
INLINE_BYTES = 1024
ALIGNMENT = 64
MICROSOFT_OPERATORS = {"DynamicQuantizeMatMul", "FusedMatMul", "QuickGelu"}


class Graph:
    def __init__(self, weights: IO[bytes]) -> None:
        self._weights = weights
        self._names = (f"t{number}" for number in itertools.count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, *shape: int | str, kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        return self._node(kind, operands, 1, attributes)[0]

    def split(self, value: str, sizes: list[int] | str, parts: int, axis: int = -1) -> list[str]:
        return self._node("Split", (value, sizes), parts, {"axis": axis})

    def slice(self, value: Operand, axis: int, start: int | str, end: int | str) -> str:
        bounds = ([bound] if isinstance(bound, int) else bound for bound in (start, end))
        return self.op("Slice", value, *bounds, [axis])

    def shape(self, *sizes: int | str) -> str:
        return self.op("Concat", *([s] if isinstance(s, int) else s for s in sizes), axis=0)

    def linear(self, value: str, weight: Tensor, bias: Tensor | None = None) -> str:
        """`weight` is `[out, in]`. It is quantized for each output channel."""
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / np.float32(LARGEST_WEIGHT)
        quantized = np.rint(weight / scale[:, None]).astype(np.int8).T
        rest = () if bias is None else ("", bias)
        return self.op("DynamicQuantizeMatMul", value, quantized, scale, *rest)

    def save(self, path: Path) -> None:
        graph = helper.make_graph(
            self._nodes, path.stem, self._inputs, self._outputs, self._constants
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)

    def _node(
        self, kind: str, operands: tuple[Operand, ...], outputs: int, attributes: dict[str, Any]
    ) -> list[str]:
        inputs = [value if isinstance(value, str) else self._constant(value) for value in operands]
        names = [next(self._names) for _ in range(outputs)]
        domain = "com.microsoft" if kind in MICROSOFT_OPERATORS else None
        self._nodes.append(helper.make_node(kind, inputs, names, domain=domain, **attributes))
        return names

    def _constant(self, value: Operand) -> str:
        name = next(self._names)
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        if array.nbytes <= INLINE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % ALIGNMENT))
        place = {
            "location": Path(self._weights.name).name,
            "offset": self._weights.tell(),
            "length": array.nbytes,
        }
        self._weights.write(array.tobytes())
        tensor = TensorProto(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, setting in place.items():
            tensor.external_data.add(key=key, value=str(setting))
        self._constants.append(tensor)
        return name
