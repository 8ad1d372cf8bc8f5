"""Writes the speaker encoder's ONNX file from the checkpoint in Resemblyzer's wheel. Needs torch and onnx.

    pip download --no-deps resemblyzer==0.1.4
    python scripts/export_speaker_encoder.py Resemblyzer-0.1.4-py3-none-any.whl

The weights are stored in half precision, and are otherwise unchanged.
"""

import io
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

TARGET = Path(__file__).parents[1] / "local_eyes/engines/speech/data/speaker_encoder.onnx"
LAYERS, BANDS, UNITS = 3, 40, 256
# PyTorch orders an LSTM's gates input, forget, cell, output; ONNX input, output, forget, cell.
GATES = [0, 3, 1, 2]


def main() -> None:
    checkpoint = io.BytesIO(zipfile.ZipFile(sys.argv[1]).read("resemblyzer/pretrained.pt"))
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)["model_state"]
    nodes, constants = [], [numpy_helper.from_array(np.array([axis]), f"axis{axis}") for axis in (0, 1)]

    def node(kind: str, inputs: list[str], *outputs: str, **attributes: object) -> str:
        nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs[0]

    def weight(name: str, values: np.ndarray) -> str:
        constants.append(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
        return node("Cast", [f"{name}.half"], name, to=TensorProto.FLOAT)

    def gates(name: str) -> np.ndarray:
        return np.concatenate([np.split(state[f"lstm.{name}"].numpy(), 4)[gate] for gate in GATES])[None]

    sequence = "mel"
    for layer in range(LAYERS):
        weights = [weight(f"{name}{layer}", gates(f"weight_{name}_l{layer}")) for name in ("ih", "hh")]
        bias = weight(f"bias{layer}", np.hstack([gates(f"bias_{name}_l{layer}") for name in ("ih", "hh")]))
        steps = node("LSTM", [sequence, *weights, bias], f"steps{layer}", f"last{layer}", hidden_size=UNITS)
        sequence = node("Squeeze", [steps, "axis1"], f"sequence{layer}")
    last = node("Squeeze", [f"last{LAYERS - 1}", "axis0"], "last")
    linear = [weight(name, state[name].numpy()) for name in ("linear.weight", "linear.bias")]
    node("Relu", [node("Gemm", [last, *linear], "projected", transB=1)], "embedding")
    inputs = [helper.make_tensor_value_info("mel", TensorProto.FLOAT, ["frames", "windows", BANDS])]
    outputs = [helper.make_tensor_value_info("embedding", TensorProto.FLOAT, ["windows", UNITS])]
    graph = helper.make_graph(nodes, "speaker_encoder", inputs, outputs, constants)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), TARGET)


if __name__ == "__main__":
    main()
