"""The tagger in PyTorch: a pretrained sentence encoder, with one output for each word piece."""

import tempfile
from functools import cache
from pathlib import Path

import onnx
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from streams.styles.second_thoughts.tagger import MAX_PIECES

BASE = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
LAYERS, WIDTH, HEADS = 6, 384, 12
# The base lists its pieces by frequency. This many, at four bits a number, fit in the file.
PIECES = 18_000
DROPOUT = 0.1


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], prefix: str) -> None:
        super().__init__()
        attention = [f"{prefix}attention.self.{name}" for name in ("query", "key", "value")]
        self.attend = _from(base, nn.Linear(WIDTH, 3 * WIDTH), *attention)
        self.mix = _from(base, nn.Linear(WIDTH, WIDTH), f"{prefix}attention.output.dense")
        self.widen = _from(base, nn.Linear(WIDTH, 4 * WIDTH), f"{prefix}intermediate.dense")
        self.narrow = _from(base, nn.Linear(4 * WIDTH, WIDTH), f"{prefix}output.dense")
        self.first_norm = _norm(base, f"{prefix}attention.output.LayerNorm")
        self.second_norm = _norm(base, f"{prefix}output.LayerNorm")

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        heads = self.attend(states).unflatten(-1, (3, HEADS, WIDTH // HEADS)).permute(2, 0, 3, 1, 4)
        # On texts this short, PyTorch's own attention trains at half the speed.
        with torch.autocast("cpu", enabled=False):
            query, key, value = heads.float().unbind()
            scores = query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5
            seen = (scores if mask is None else scores.where(mask, -1e4)).softmax(-1) @ value
        states = self.first_norm(states + self.mix(seen.transpose(1, 2).flatten(2)))
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.second_norm(states + functional.dropout(change, DROPOUT, self.training))


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        base = load_file(hf_hub_download(BASE, "model.safetensors", revision=REVISION))
        listed = Path(hf_hub_download(BASE, "vocab.txt", revision=REVISION)).read_text("utf-8")
        kept = _commonest(listed.splitlines())
        self.pieces = [*kept]
        self._ids = {piece: index for index, piece in enumerate(self.pieces)}
        vectors = base["embeddings.word_embeddings.weight"][[*kept.values()]]
        self._directions = functional.normalize(vectors - vectors.mean(0))
        # The pieces' vectors are never trained, so that words outside the texts keep their sense.
        steps = vectors.std(1, keepdim=True) / 3
        levels = (vectors / steps + 7.5).round().clamp(0, 15).to(torch.uint8)
        self.register_buffer("steps", steps.half())
        self.register_buffer("packed", levels[:, : WIDTH // 2] * 16 + levels[:, WIDTH // 2 :])
        places = base["embeddings.position_embeddings.weight"][:MAX_PIECES]
        self.places = nn.Parameter(places + base["embeddings.token_type_embeddings.weight"][0])
        self.norm = _norm(base, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(Layer(base, f"encoder.layer.{n}.") for n in range(LAYERS))
        self.out = nn.Linear(WIDTH, 1)
        self.similar = cache(self._similar)

    def logits(self, pieces: Tensor, mask: Tensor | None = None) -> Tensor:
        packed = self.packed[pieces].float()
        high = (packed / 16).floor()
        vectors = (torch.cat([high, packed - 16 * high], -1) - 7.5) * self.steps[pieces].float()
        states = self.norm(vectors + self.places[: pieces.shape[1]])
        states = functional.dropout(states, DROPOUT, self.training)
        for layer in self.layers:
            states = layer(states, mask)
        return self.out(states)[..., 0]

    def forward(self, pieces: Tensor) -> Tensor:
        return self.logits(pieces).sigmoid()

    def save(self, path: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            full, example = Path(folder, "full.onnx"), torch.ones((1, 9), dtype=torch.int64)
            torch.onnx.export(
                self.eval(),
                (example,),
                full,
                input_names=["pieces"],
                dynamic_axes={"pieces": {1: "length"}},
                opset_version=20,
                dynamo=False,
            )
            # With seven bits no processor's sums overflow, so that all give the same tags.
            quantize_dynamic(full, path, ["MatMul"], per_channel=True, reduce_range=True)
        model = onnx.load(path)
        del model.graph.value_info[:]
        onnx.helper.set_model_props(model, {"pieces": " ".join(self.pieces)})
        onnx.save(model, path)

    def _similar(self, word: str) -> list[str]:
        """The nearest whole words, but for its own forms."""
        word = word.lower()
        # The pieces before "time" are letters, and words such as "the".
        if len(word) < 3 or self._ids.get(word, 0) < self._ids["time"]:
            return []
        nearest = (self._directions @ self._directions[self._ids[word]]).topk(25).indices
        others = (self.pieces[index] for index in nearest.tolist())
        return [o for o in others if o.isalnum() and len(o) > 2 and o[:3] != word[:3]][:12]


def _commonest(pieces: list[str]) -> dict[str, int]:
    """Each with its place in the base. Single letters and word endings spell out the rest."""
    usable = {p: i for i, p in enumerate(pieces) if "[unused" not in p}
    usable = {p: i for p, i in usable.items() if p.isascii() or p in "€£¥—–…“”‘’"}
    first = sorted(usable, key=lambda piece: len(piece.removeprefix("##")) > 1)[:PIECES]
    return {piece: usable[piece] for piece in sorted(first, key=usable.__getitem__)}


def _norm(base: dict[str, Tensor], name: str) -> nn.Module:
    return _from(base, nn.LayerNorm(WIDTH, eps=1e-12), name)


def _from(base: dict[str, Tensor], module: nn.Module, *names: str) -> nn.Module:
    parts = "weight", "bias"
    module.load_state_dict({p: torch.cat([base[f"{name}.{p}"] for name in names]) for p in parts})
    return module
