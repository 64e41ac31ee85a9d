"""Converts OpenAI's safetensors into an int8 CTranslate2 model, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs.whisper_spec import WhisperSpec
from tokenizers import Tokenizer

from streams.engine.models.tensors import Tensors


def build_whisper(sources: dict[str, Path], folder: Path) -> None:
    config = json.loads(sources["config.json"].read_bytes())
    generation = json.loads(sources["generation_config.json"].read_bytes())
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _Filler(Tensors(sources["model.safetensors"])).fill(spec)
    spec.register_vocabulary(_vocabulary(sources["tokenizer.json"], config["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(sources[name], folder / name)


def _vocabulary(tokenizer_file: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(tokenizer_file)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]
    return tokens + timestamps


class _Filler:
    def __init__(self, tensors: Tensors) -> None:
        self._tensors = tensors

    def fill(self, spec: Any) -> None:
        for name in ("conv1", "conv2"):
            self._linear(getattr(spec.encoder, name), f"model.encoder.{name}")
        self._stack(spec.encoder, "model.encoder")
        self._stack(spec.decoder, "model.decoder")
        for index, layer in enumerate(spec.decoder.layer):
            self._cross_attention(layer.attention, f"model.decoder.layers.{index}.encoder_attn")
        embeddings = self._tensors["model.decoder.embed_tokens.weight"]
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    def _stack(self, stack: Any, name: str) -> None:
        stack.position_encodings.encodings = self._tensors[f"{name}.embed_positions.weight"]
        self._norm(stack.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(stack.layer):
            prefix = f"{name}.layers.{index}"
            self._self_attention(layer.self_attention, f"{prefix}.self_attn")
            self._norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            self._linear(layer.ffn.linear_0, f"{prefix}.fc1")
            self._linear(layer.ffn.linear_1, f"{prefix}.fc2")

    def _self_attention(self, attention: Any, name: str) -> None:
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        self._linear(attention.linear[0], f"{name}.q_proj", f"{name}.k_proj", f"{name}.v_proj")
        self._linear(attention.linear[1], f"{name}.out_proj")

    def _cross_attention(self, attention: Any, name: str) -> None:
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        self._linear(attention.linear[0], f"{name}.q_proj")
        self._linear(attention.linear[1], f"{name}.k_proj", f"{name}.v_proj")
        self._linear(attention.linear[2], f"{name}.out_proj")

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]

    def _linear(self, linear: Any, *names: str) -> None:
        """Several names are fused into one layer."""
        weights = [self._tensors[f"{name}.weight"] for name in names]
        # Whisper was released in 16 bits, so this loses nothing and halves the build's memory.
        linear.weight = np.concatenate(weights).astype(np.float16)
        linear.bias = np.concatenate(
            [
                np.zeros(len(weight), np.float32)
                if name.endswith("k_proj")
                else self._tensors[f"{name}.bias"]
                for name, weight in zip(names, weights, strict=True)
            ]
        )
