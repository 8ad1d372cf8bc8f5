"""The real sherpa-onnx library, on stand-in networks that have each model's interface and always say the same."""

import sys

import numpy as np
import pytest

from local_eyes import transcribe_audio
from local_eyes.engines.speech import cache, recognition
from local_eyes.engines.speech.sherpa import timed_words
from tests.asking import failure
from tests.ci import skip_unless_ci
from tests.speech.clips import FOLDER

FEATURES = 560
FRONT_END = {"lfr_window_size": 7, "lfr_window_shift": 6}
FRONT_END |= {"neg_mean": ",".join("0" * FEATURES), "inv_stddev": ",".join("1" * FEATURES)}


@pytest.fixture
def install(tmp_path, monkeypatch):
    try:
        import onnx
        import sherpa_onnx  # noqa: F401
    except ImportError as error:
        skip_unless_ci(str(error))
    make = onnx.helper

    def write(tokens, inputs, outputs, metadata):
        sound, *numbers = inputs
        given = [make.make_tensor_value_info(sound, onnx.TensorProto.FLOAT, ["N", "T", FEATURES])]
        given += [make.make_tensor_value_info(name, onnx.TensorProto.INT32, ["N"]) for name in numbers]
        tensors = [onnx.numpy_helper.from_array(value, name) for name, value in outputs.items()]
        nodes = [make.make_node("Constant", [], [tensor.name], value=tensor) for tensor in tensors]
        made = [make.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims) for tensor in tensors]
        graph = make.make_graph(nodes, "stand-in", given, made)
        model = make.make_model(graph, opset_imports=[make.make_opsetid("", 13)], ir_version=8)
        properties = FRONT_END | metadata | {"vocab_size": len(tokens)}
        make.set_model_props(model, {name: str(value) for name, value in properties.items()})
        onnx.save(model, tmp_path / "model.int8.onnx")
        (tmp_path / "tokens.txt").write_text("".join(f"{t} {n}\n" for n, t in enumerate(tokens)), encoding="utf-8")

    cache.clear()
    monkeypatch.setattr(recognition, "fetch_model", lambda *_: tmp_path)
    return write


def scores(tokens, sequence):
    return np.eye(len(tokens), dtype=np.float32)[[tokens.index(token) for token in sequence]][None]


def test_sensevoice_gives_words_times_and_tags(install):
    tags = ["<|en|>", "<|HAPPY|>", "<|Laughter|>", "<|withitn|>"]
    tokens = ["<blank>", *tags, "▁Good", "▁new", "s", "."]
    sequence = [*tags, *["<blank>"] * 10, "▁Good", *["<blank>"] * 4, "▁new", "s", ".", *["<blank>"] * 100]
    languages = {f"lang_{name}": n for n, name in enumerate(["auto", "zh", "en", "ja", "ko", "yue"])}
    metadata = {"blank_id": 0, "normalize_samples": 0, "with_itn": 14, "without_itn": 15} | languages
    install(tokens, ["x", "x_length", "language", "text_norm"], {"logits": scores(tokens, sequence)}, metadata)
    result = transcribe_audio(FOLDER / "austen-2.ogg", asr_model="sensevoice")
    (line,) = result.segments
    assert (result.language, line.text, line.emotion, line.event) == ("en", "Good news.", "happy", "laughter")
    assert line.start == pytest.approx(0.6, abs=0.05)


def test_paraformer_gives_words_and_times(install):
    tokens = ["<blank>", "<s>", "</s>", "你", "好", "he@@", "llo", "<unk>"]
    peaks = np.zeros((1, 150), np.float32)
    peaks[0, [30, 40, 50, 60, 70]] = 1  # 20 ms a step
    outputs = {"logits": scores(tokens, ["你", "好", "he@@", "llo", "</s>"]), "token_num": np.array([5], np.int32)}
    install(tokens, ["speech", "speech_lengths"], outputs | {"us_alphas": peaks, "us_cif_peak": peaks}, {})
    result = transcribe_audio(FOLDER / "austen-2.ogg", asr_model="paraformer")
    (line,) = result.segments
    assert (result.language, line.text, line.emotion) == ("zh", "你好 hello", None)
    assert line.start == pytest.approx(0.6, abs=0.05)


def test_tokens_join_into_words_but_chinese_characters_stay_apart():
    words = timed_words("你好。 Hello there", ["你", "好", "。", " He", "llo", " there"], [0, 0.2, 0.9, 2, 2.1, 2.4])
    assert [(word.text, word.start, word.end) for word in words] == [
        ("你", 0, 0.2),
        ("好。", 0.2, 0.7),
        (" Hello", 2, 2.4),
        (" there", 2.4, 2.9),
    ]


def test_a_missing_extra_is_named_before_any_download(monkeypatch):
    monkeypatch.setitem(sys.modules, "sherpa_onnx", None)
    assert "sherpa" in failure("missing_extra", transcribe_audio, FOLDER / "austen-2.ogg", asr_model="paraformer").fix


def test_a_language_that_the_model_lacks_is_refused():
    error = failure("bad_argument", transcribe_audio, FOLDER / "french.ogg", asr_model="sensevoice", language="fr")
    assert "Whisper" in error.fix
