"""The optimiser that the larger networks are trained with."""

import torch
from torch import Tensor

DECAY = 0.04


class Muon(torch.optim.Optimizer):
    """Momentum whose step is made orthogonal, for convolutions. Torch's own needs 2-D weights and fast bfloat16."""

    def __init__(self, weights: list[Tensor], lr: float):
        super().__init__(weights, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for weight in self.param_groups[0]["params"]:
            momentum = self.state[weight].setdefault("momentum", weight.grad.clone()).lerp_(weight.grad, 0.07)
            step = weight.grad.lerp(momentum, 0.93).flatten(1)
            step /= step.norm() + 1e-7
            for _ in range(5):  # Newton-Schulz iteration
                gram = step @ step.T
                step = torch.addmm(step, gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), step, beta=3.4445)
            weight.mul_(1 - DECAY * rate).sub_(step.view(weight.shape), alpha=rate)
