"""What comparing two screenshots takes and gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import cv2
import numpy as np

from local_eyes.engines.checks.layout.context import usual_text_height
from local_eyes.engines.imaging.geometry import Box, share_inside
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.model import Element, LayoutIssue, Page, ScreenError, Style
from local_eyes.engines.screen.styles import outline_style
from local_eyes.engines.screen.styles.text import TextStyles

if TYPE_CHECKING:
    from local_eyes.engines.checks.compare.fidelity import Fidelity

ChangeKind = Literal["added", "removed", "text", "value", "state", "moved", "resized", "colour", "style", "other"]
Problem = ScreenError | LayoutIssue
Shift = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Screenshot:
    pixels: Pixels
    screen: Page
    is_scaled: bool = False  # to the other shot's pixel density

    @cached_property
    def grey(self) -> Pixels:
        """Luma, which JPEG keeps at full resolution."""
        return np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY), np.uint8)

    @cached_property
    def text_height(self) -> int:
        return usual_text_height(self.screen.lines)

    @property
    def frame(self) -> Box:
        return 0, 0, self.pixels.shape[1], self.pixels.shape[0]

    @property
    def problems(self) -> list[Problem]:
        return [*self.screen.errors, *self.screen.layout_issues]

    @cached_property
    def content(self) -> list[Element]:
        """The elements that make the page what it is: those with words, less the error messages."""
        worded = [element for element in self.screen.elements if element.label or element.value or element.placeholder]
        return [element for element in worded if not self.is_error(element)]

    def outline_style(self, element: Element) -> Style:
        return outline_style(self.pixels, element, self.screen.density)

    @cached_property
    def text_styles(self) -> TextStyles:
        """Measured only once some text looks different."""
        return TextStyles(self.pixels, self.screen)

    def is_error(self, element: Element) -> bool:
        return any(share_inside(element.box, error.box) > 0.5 for error in self.screen.errors)


@dataclass(frozen=True)
class Pair:
    """One element in both shots."""

    before: Element
    after: Element
    shift: Shift
    same_shape: bool
    """Its pixels are the same but for noise and hue, so anything read differently was misread."""

    def reversed(self) -> "Pair":
        return Pair(self.after, self.before, (-self.shift[0], -self.shift[1]), self.same_shape)


@dataclass(frozen=True)
class Change:
    """`box` is in the later shot, except for what was removed."""

    kind: ChangeKind
    label: str
    before: str | Box | None
    after: str | Box | None
    box: Box
    description: str
    pixels: float | None = None
    """About how many it alters, when that is not all of its box."""


@dataclass(frozen=True)
class Condition:
    """Whether the later shot shows a page on which a fault's absence means anything."""

    state: Literal["same page", "other page", "unproven", "blank", "crashed", "illegible"]
    reason: str = ""
    crash: ScreenError | None = None


@dataclass(frozen=True)
class Comparison:
    changes: list[Change]
    fixed: list[Problem]
    introduced: list[Problem]
    remaining: list[Problem]
    unverified: list[Problem]
    """Problems of the earlier shot whose place the later one does not show, or not well enough."""
    out_of_view: list[Element]
    """Its elements that the later shot does not reach."""
    condition: Condition
    notes: list[str]
    fidelity: "Fidelity"
    zoom: float
