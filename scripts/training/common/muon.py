"""The optimiser that the larger networks are trained with."""

import torch
from torch import Tensor, nn

MOMENTUM = 0.93


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with all its singular values near 1, by Newton-Schulz iteration."""
    tall = len(matrix) > matrix.shape[1]
    step = (matrix.T if tall else matrix) / (matrix.norm() + 1e-7)
    step = step.bfloat16() if has_fast_bfloat16(matrix.device) else step
    for _ in range(5):
        gram = step @ step.T
        step = torch.addmm(step, gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), step, beta=3.4445)
    return (step.T if tall else step).float()


def has_fast_bfloat16(device: torch.device) -> bool:
    return device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()


class Muon(torch.optim.Optimizer):
    """Momentum whose step is made orthogonal, for convolutions. Torch's own needs 2-D weights.

    With `relative`, the rate is a share of each layer's own size. That suits weights recovered from an ONNX file,
    whose batch norms are folded in and whose layers therefore differ in scale.
    """

    def __init__(self, weights: list[Tensor], lr: float, decay: float = 0.04, *, relative: bool = False):
        super().__init__(weights, {"lr": lr, "decay": decay, "relative": relative})

    @torch.no_grad()
    def step(self) -> None:
        group = self.param_groups[0]
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", weight.grad.clone()).lerp_(weight.grad, 1 - MOMENTUM)
            step = orthogonalised(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
            size = float(weight.norm()) / min(step.shape) ** 0.5 if group["relative"] else 1
            weight.mul_(1 - group["decay"] * group["lr"]).sub_(step.reshape(weight.shape), alpha=group["lr"] * size)


def muon_and_adam(network: nn.Module, hidden_rate: float, other_rate: float) -> list[torch.optim.Optimizer]:
    """For training on from earlier weights: Muon for the convolutions, and Adam for the biases and the `head`."""
    hidden = {name: weight for name, weight in network.named_parameters() if weight.ndim == 4 and "head" not in name}
    others = [weight for name, weight in network.named_parameters() if name not in hidden]
    return [
        Muon(list(hidden.values()), hidden_rate, decay=0, relative=True),
        torch.optim.AdamW(others, other_rate, (0.9, 0.98), weight_decay=0, fused=True),
    ]
