"""What a person did."""

from dataclasses import dataclass
from typing import Literal

from local_eyes.engines.imaging.geometry import Box

ActionKind = Literal["click", "type", "toggle", "select", "scroll"]


@dataclass(frozen=True)
class Action:
    time: float
    kind: ActionKind
    target: str | None
    value: str | None
    box: Box
