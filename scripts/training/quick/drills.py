"""Draw a drill for the quick recogniser, beside the lines of `data`: `drills twins|underscores|plain FOLDER`."""

import sys

from local_eyes.engines.ocr.alphabets import LATIN
from scripts.training.text import examples
from scripts.training.text.drawn_lines import Mix
from scripts.training.text.line_texts import Material

TWINS = Mix(LATIN, {}, printed=0, oddities=0.01, literal=Material.look_alikes)
UNDERSCORES = Mix(LATIN, {}, printed=0, oddities=0.01, literal=Material.underscored, decorated=0.35)
PLAIN = Mix(LATIN, {}, printed=0, oddities=0.01, literal=Material.plain)

if __name__ == "__main__":
    drill = {"twins": (TWINS, 30_000, 100), "underscores": (UNDERSCORES, 10_000, 110), "plain": (PLAIN, 20_000, 120)}[
        sys.argv.pop(1)
    ]
    examples.main(__doc__, *drill)
