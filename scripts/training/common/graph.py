"""Editing an ONNX model, and rounding its convolutions to 8 bits."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from local_eyes.engines.imaging.network import load_openvino

# Processors without VNNI add pairs of 8-bit products in 16 bits, which overflows unless weights keep to 7 bits.
LARGEST_WEIGHT = 63


class Graph:
    """A model whose nodes and constants are easy to edit."""

    def __init__(self, model, notice=""):
        self.notice = notice
        self.model = model
        self.nodes = list(self.model.graph.node)
        self.constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in self.model.graph.initializer}
        self.outputs = [output.name for output in self.model.graph.output]
        self.input = self.model.graph.input[0]

    def constant(self, value):
        name = f"constant{len(self.constants)}"
        self.constants[name] = np.asarray(value)
        return name

    def insert(self, before, kind, *inputs, **attributes):
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        node = helper.make_node(kind, names, [f"added{len(self.nodes)}"], **attributes)
        self.nodes.insert(self.nodes.index(before), node)
        return node.output[0]

    def of_kind(self, kind):
        return [node for node in self.nodes if node.op_type == kind]

    def maker(self, name):
        """The node that computes a value. None for an input or a constant."""
        node = next((node for node in self.nodes if name in node.output), None)
        return self.maker(node.input[0]) if node and node.op_type == "Identity" else node

    def float_weights(self, convolution):
        """A convolution's weight and bias, with what `quantise` did to them undone."""
        source, name, *bias = convolution.input
        if name in self.constants:
            weights = self.constants[name]
        else:
            whole, steps = (self.constants[part] for part in self.maker(name).input[:2])
            weights = whole * steps.reshape(-1, 1, 1, 1)
            balancing = self.maker(self.maker(self.maker(source).input[0]).input[0])
            if balancing and balancing.op_type == "Mul" and balancing.input[1] in self.constants:
                weights = weights * self.constants[balancing.input[1]]
        return weights.astype(np.float32), self.constants[bias[0]] if bias else np.zeros(len(weights), np.float32)

    def build(self, outputs):
        needed, nodes = set(outputs), []
        for node in reversed(self.nodes):
            if needed & set(node.output):
                needed |= set(node.input)
                nodes.insert(0, node)
        graph = helper.make_graph(
            nodes,
            self.model.graph.name,
            [self.input],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            [numpy_helper.from_array(value, name) for name, value in self.constants.items() if name in needed],
        )
        return helper.make_model(graph, opset_imports=self.model.opset_import, doc_string=self.notice)

    def sample_inputs(self, convolutions, pictures):
        """For each convolution, a sample of the vectors that reach it, one a row."""
        openvino = load_openvino()
        model = openvino.Core().read_model(self.build([node.input[0] for node in convolutions]).SerializeToString())
        compiled = openvino.compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
        rng, samples = np.random.default_rng(0), [[] for _ in convolutions]
        for picture in pictures:
            for kept, planes in zip(samples, compiled(picture[None]).to_tuple(), strict=True):
                vectors = planes[0].reshape(planes.shape[1], -1).T
                kept.append(vectors[rng.integers(len(vectors), size=160)])
        return [np.concatenate(kept) for kept in samples]

    def quantise(self, pictures, is_heavy):
        """Run in 8 bits the convolutions for which `is_heavy(outputs, inputs, kernel_size)` holds."""
        chosen = [node for node in self.of_kind("Conv") if is_heavy(*self.constants[node.input[1]].shape[:3])]
        for node, samples in zip(chosen, self.sample_inputs(chosen, pictures), strict=True):
            self.quantise_one(node, samples)

    def quantise_one(self, node, samples):
        weights = self.constants[node.input[1]]
        # Channels differ widely in range. Moving part of each range into the weights lets one scale serve them all.
        reach = np.maximum(np.abs(samples).max(0), 0.02 * np.abs(samples).max())
        balance = (reach**0.6 / np.maximum(np.abs(weights).max((0, 2, 3)), 1e-4) ** 0.4).astype(np.float32)
        samples, weights = samples / balance, weights * balance[:, None, None]
        low, high = min(0, samples.min()), samples.max()
        step = np.float32((high - low) / 255)
        zero = np.uint8(round(-low / step))
        whole, weight_steps = round_weights(weights, samples)
        balanced = self.insert(node, "Mul", node.input[0], (1 / balance).reshape(1, -1, 1, 1))
        rounded = self.insert(node, "QuantizeLinear", balanced, step, zero)
        node.input[0] = self.insert(node, "DequantizeLinear", rounded, step, zero)
        zeros = np.zeros(len(whole), np.int8)
        node.input[1] = self.insert(node, "DequantizeLinear", whole, weight_steps, zeros, axis=0)


def round_weights(weights, samples):
    """Round one input channel at a time, and let the channels still to come make up for its error (as GPTQ does)."""
    steps = np.maximum(np.abs(weights).max((1, 2, 3)), 1e-8).astype(np.float32) / LARGEST_WEIGHT
    if weights.shape[2:] != (1, 1):
        return (weights / steps[:, None, None, None]).round().astype(np.int8), steps
    weights = weights[:, :, 0, 0]
    covariance = samples.T.astype(np.float64) @ samples
    covariance += 0.01 * covariance.diagonal().mean() * np.eye(len(covariance))
    spread = np.linalg.cholesky(np.linalg.inv(covariance)).T
    remaining, whole = (weights / steps[:, None]).T.copy(), np.zeros(weights.shape[::-1], np.int8)
    for channel, wanted in enumerate(remaining):
        whole[channel] = wanted.round().clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        share = spread[channel, channel + 1 :] / spread[channel, channel]
        remaining[channel + 1 :] -= np.outer(share, wanted - whole[channel])
    return whole.T[:, :, None, None], steps
