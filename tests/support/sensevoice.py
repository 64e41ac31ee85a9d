"""A tiny model with the inputs, outputs and metadata of sherpa-onnx's export of SenseVoice.

It recites its language's sentence, one token for every three loud frames, and waits in silence.
"""

import hashlib

import numpy as np
import onnx
from onnx import numpy_helper, parser

from streams.engine.models.sources import File, Source

# Spaced as the real model spaces them, between Japanese words too. A space stands for "▁".
SENTENCES = {
    "zh": "开|放|时|间|，|早|上|9|点|。",
    "en": "The| wea|ther| is| good| this| morning|,| so| we| will| walk| to| the| station|.",
    "yue": "呢|几|个|字|都|表|达|唔|到|。",
    "ja": "う|ち|の| 中|学|は| |5|0|円|、| パ|ン|。",
    "ko": "조|금|만| 생각|을| |하|면서| 살|면|.",
}
LANGUAGE_IDS = {"auto": 0, "zh": 3, "en": 4, "yue": 7, "ja": 11, "ko": 12, "nospeech": 13}
WITH_ITN, WITHOUT_ITN = 14, 15
DETECTED = "yue"
"""What it hears in any sound, if it is told no language."""

BLANK, MARKS, STEPS = "<unk>", "，。、,.", 50
GRAPH = """
<ir_version: 7, opset_import: ["" : 13]>
tiny (float[N, T, 560] x, int32[N] x_length, int32[N] language, int32[N] text_norm)
    => (float[N, U, V] logits)
{
    level = ReduceMean <axes = [2], keepdims = 0> (x)
    is_loud = Greater(level, threshold)
    loud = Cast <to = 7> (is_loud)
    so_far = CumSum(loud, one)
    capped = Min(so_far, last_step)
    step = Mul(capped, loud)

    first_row = Mul(language, sixteen)
    row = Add(first_row, text_norm)
    script = Gather(scripts, row)
    spoken = GatherElements <axis = 1> (script, step)
    tags = Gather(tag_rows, row)

    any_loud = ReduceMax <axes = [1]> (loud)
    is_speech = Cast <to = 9> (any_loud)
    head = Where(is_speech, tags, noise_tags)
    body = Where(is_speech, spoken, stray)
    ids = Concat <axis = 1> (head, body)
    logits = Gather(one_hot, ids)
}
"""


def build(folder):
    """Writes the files that the hub would serve, and returns their pin."""
    vocabulary = {BLANK: 0}

    def ids(*tokens):
        return [vocabulary.setdefault(token, len(vocabulary)) for token in tokens]

    scripts, tag_rows = np.zeros((256, STEPS), np.int64), np.zeros((256, 4), np.int64)
    for told, language in {"auto": DETECTED, **{code: code for code in SENTENCES}}.items():
        written = SENTENCES[language].split("|")
        bare = [token.lower() for token in written if token not in MARKS]
        for norm, tag, tokens in (WITH_ITN, "withitn", written), (WITHOUT_ITN, "woitn", bare):
            row = 16 * LANGUAGE_IDS[told] + norm
            scripts[row, 1 : 3 * len(tokens) : 3] = ids(*tokens)
            tag_rows[row] = ids(f"<|{language}|>", "<|NEUTRAL|>", "<|Speech|>", f"<|{tag}|>")
    constants = {
        "scripts": scripts,
        "tag_rows": tag_rows,
        "noise_tags": ids("<|nospeech|>", "<|EMO_UNKNOWN|>", "<|Event_UNK|>", "<|withitn|>"),
        "stray": ids("Yeah"),
        "one_hot": np.eye(len(vocabulary), dtype=np.float32),
        "threshold": np.float32(0),
        "one": np.int64(1),
        "last_step": np.int64(STEPS - 1),
        "sixteen": np.int32(16),
    }
    model = parser.parse_model(GRAPH)
    model.graph.initializer.extend(
        numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()
    )
    metadata = {
        "model_type": "sense_voice_ctc",
        "version": 2,
        "comment": "iic/SenseVoiceSmall",
        "vocab_size": len(vocabulary),
        "lfr_window_size": 7,
        "lfr_window_shift": 6,
        "normalize_samples": 0,
        # Speech has log energies above this mean, and a quiet room below it.
        "neg_mean": ",".join(["-11"] * 560),
        "inv_stddev": ",".join(["1"] * 560),
        "with_itn": WITH_ITN,
        "without_itn": WITHOUT_ITN,
        **{f"lang_{code}": number for code, number in LANGUAGE_IDS.items()},
    }
    onnx.helper.set_model_props(model, {key: str(value) for key, value in metadata.items()})
    onnx.checker.check_model(model, full_check=True)
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / "model.int8.onnx")
    lines = (f"{token.replace(' ', '▁')} {number}\n" for token, number in vocabulary.items())
    (folder / "tokens.txt").write_text("".join(lines), encoding="utf-8")
    files = (
        File(path.name, path.stat().st_size, hashlib.sha256(path.read_bytes()).hexdigest())
        for path in sorted(folder.iterdir())
    )
    return Source("tests/sensevoice", "0", tuple(files))
