"""Writes NVIDIA's safetensors as three ONNX graphs, without PyTorch."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from onnx import TensorProto

from streams.engine.models.tensors import Tensors
from streams.engine.parakeet.encoder_graph import EncoderWriter
from streams.engine.parakeet.graph import Graph
from streams.engine.parakeet.shape import DECODER_WIDTH


def build_parakeet(sources: dict[str, Path], folder: Path) -> None:
    tensors = Tensors(sources["model.safetensors"])
    writers: dict[str, Callable[[Graph, Tensors], None]] = {
        "encoder": lambda graph, tensors: EncoderWriter(graph, tensors).write(),
        "predictor": _write_predictor,
        "joint": _write_joint,
    }
    for name, write in writers.items():
        with (folder / f"{name}.weights").open("wb") as weights:
            graph = Graph(weights)
            write(graph, tensors)
        graph.save(folder / f"{name}.onnx")
    shutil.copyfile(sources["tokenizer.json"], folder / "tokenizer.json")


def _write_predictor(g: Graph, tensors: Tensors) -> None:
    """One token through two LSTM layers. `memory` is each layer's hidden state and cell."""
    token = g.input("token", 1, kind=TensorProto.INT64)
    memory = g.split(g.input("memory", 4, DECODER_WIDTH), [1] * 4, 4, axis=0)
    x = g.op("Gather", tensors["decoder.embedding.weight"].astype(np.float16), token)
    x = g.op("Cast", x, to=TensorProto.FLOAT)
    remembered = []
    for layer, (hidden, cell) in enumerate([memory[:2], memory[2:]]):
        from_input, from_hidden = (
            g.linear(
                value,
                tensors[f"decoder.lstm.weight_{side}_l{layer}"],
                tensors[f"decoder.lstm.bias_{side}_l{layer}"],
            )
            for value, side in ((x, "ih"), (hidden, "hh"))
        )
        gates = g.split(g.op("Add", from_input, from_hidden), [DECODER_WIDTH] * 4, 4)
        admit, keep, emit = (g.op("Sigmoid", gates[index]) for index in (0, 1, 3))
        cell = g.op("Add", g.op("Mul", keep, cell), g.op("Mul", admit, g.op("Tanh", gates[2])))
        x = g.op("Mul", emit, g.op("Tanh", cell))
        remembered += [x, cell]
    name = "decoder.decoder_projector"
    g.output("prediction", g.linear(x, tensors[f"{name}.weight"], tensors[f"{name}.bias"]))
    g.output("new_memory", g.op("Concat", *remembered, axis=0))


def _write_joint(g: Graph, tensors: Tensors) -> None:
    x = g.op("Add", g.input("frame", 1, DECODER_WIDTH), g.input("prediction", 1, DECODER_WIDTH))
    logits = g.linear(g.op("Relu", x), tensors["joint.head.weight"], tensors["joint.head.bias"])
    g.output("logits", logits)
