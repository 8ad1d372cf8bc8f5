"""Turns a Whisper checkpoint into a CTranslate2 int8 model. The stock converter does the same, but needs PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer


def convert_whisper(source: Path, target: Path) -> None:
    shape = json.loads((source / "config.json").read_bytes())
    decoding = json.loads((source / "generation_config.json").read_bytes())
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    with safe_open(source / "model.safetensors", framework="numpy") as tensors:
        checkpoint = _Checkpoint(tensors)
        checkpoint.fill_encoder(spec.encoder)
        checkpoint.fill_decoder(spec.decoder)

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json")).compile()
    spec.register_vocabulary([tokenizer.id_to_token(index) for index in range(shape["vocab_size"])])
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.alignment_heads = decoding["alignment_heads"]
    spec.config.lang_ids = sorted(decoding["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


class _Checkpoint:
    """Copies tensors, by their names in the checkpoint, into the slots of a CTranslate2 specification."""

    def __init__(self, tensors: Any) -> None:
        self._tensors = tensors
        self._names = set(tensors.keys())

    def fill_encoder(self, encoder: Any) -> None:
        self._linear(encoder.conv1, "encoder.conv1")
        self._linear(encoder.conv2, "encoder.conv2")
        self._stack(encoder, "encoder")

    def fill_decoder(self, decoder: Any) -> None:
        # Whisper ties its output projection to its token embeddings.
        decoder.embeddings.weight = decoder.projection.weight = self._tensor("decoder.embed_tokens.weight")
        self._stack(decoder, "decoder")
        for index, layer in enumerate(decoder.layer):
            name = f"decoder.layers.{index}.encoder_attn"
            self._attention(layer.attention, name, fused=[["q"], ["k", "v"], ["out"]])

    def _stack(self, stack: Any, side: str) -> None:
        stack.position_encodings.encodings = self._tensor(f"{side}.embed_positions.weight")
        self._norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            self._attention(layer.self_attention, f"{name}.self_attn", fused=[["q", "k", "v"], ["out"]])
            self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self._linear(layer.ffn.linear_0, f"{name}.fc1")
            self._linear(layer.ffn.linear_1, f"{name}.fc2")

    def _attention(self, attention: Any, name: str, fused: list[list[str]]) -> None:
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(attention.linear, fused, strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in parts))

    def _linear(self, linear: Any, *names: str) -> None:
        weights = [self._tensor(f"{name}.weight") for name in names]
        linear.weight = np.concatenate(weights)
        linear.bias = np.concatenate([self._bias(name, weight) for name, weight in zip(names, weights, strict=True)])

    def _bias(self, name: str, weight: Any) -> Any:
        """Key projections have none."""
        stored = f"model.{name}.bias" in self._names
        return self._tensor(f"{name}.bias") if stored else np.zeros(len(weight), weight.dtype)

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma = self._tensor(f"{name}.weight")
        norm.beta = self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> Any:
        tensor = self._tensors.get_tensor(f"model.{name}")
        # Small vectors are kept at run time as they are stored, so half-precision checkpoints need them widened.
        return tensor.astype(np.float32) if tensor.ndim == 1 or "positions" in name else tensor
