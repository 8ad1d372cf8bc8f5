"""Rewrites of the detector's graph that give the same answers in four fifths of the time."""

import numpy as np


def subpixel_head(graph):
    """The two transposed convolutions become 1x1 ones, so that nothing but the last shuffle runs at full size."""
    layers, last = graph.of_kind("ConvTranspose"), graph.nodes[-1]
    first, second = (graph.constants[layer.input[1]] for layer in layers)
    first_bias, second_bias = (graph.constants[add.input[1]].ravel() for add in graph.of_kind("Add")[-2:])
    # A cell's 2x2 parts become channels, and then its 4x4 pixels do.
    parts = first.transpose(2, 3, 1, 0).reshape(-1, len(first), 1, 1)
    same = np.eye(2, dtype=np.float32)
    pixels = np.einsum("ia,jb,ckl->ikjlabc", same, same, second[:, 0]).reshape(16, -1, 1, 1)
    hidden = graph.insert(last, "Relu", graph.insert(last, "Conv", layers[0].input[0], parts, np.tile(first_bias, 4)))
    heat = graph.insert(last, "Sigmoid", graph.insert(last, "Conv", hidden, pixels, np.tile(second_bias, 16)))
    graph.outputs = [graph.insert(last, "DepthToSpace", heat, blocksize=4)]


def quantise_before_concatenating(graph):
    """Bytes are then copied instead of floats."""
    for convolution in graph.of_kind("Conv"):
        restored = graph.maker(convolution.input[0])
        if restored.op_type != "DequantizeLinear":
            continue
        balanced = graph.maker(graph.maker(restored.input[0]).input[0])
        joined = graph.maker(balanced.input[0])
        if joined.op_type != "Concat":
            continue
        for index, balance in enumerate(np.split(graph.constants[balanced.input[1]], len(joined.input), axis=1)):
            part = graph.insert(joined, "Mul", joined.input[index], balance)
            rounded = graph.insert(joined, "QuantizeLinear", part, *restored.input[1:])
            joined.input[index] = graph.insert(joined, "DequantizeLinear", rounded, *restored.input[1:])
        convolution.input[0] = joined.output[0]


def fold_residual_gates(graph):
    """x + x * gate becomes x * (1 + gate), where the gate has one number a channel."""
    for add in graph.of_kind("Add"):
        plain, gated = map(graph.maker, add.input)
        if gated and gated.op_type == "Mul" and graph.maker(gated.input[0]) is plain:
            add.op_type, add.input[1] = "Mul", graph.insert(add, "Add", gated.input[1], np.float32(1))


def streamline(graph):
    for rewrite in (subpixel_head, quantise_before_concatenating, fold_residual_gates):
        rewrite(graph)
