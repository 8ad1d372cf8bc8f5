"""How many lines read the same when their own box is the region: `python -m scripts.benchmark.regions PICTURE...`."""

import sys

import numpy as np
from PIL import Image

from local_eyes.engines.ocr import read_page


def main(paths: list[str]) -> None:
    same = lines = 0
    for path in paths:
        pixels = np.array(Image.open(path).convert("RGB"))
        for line in read_page(pixels).lines:
            left, top, right, bottom = line.box
            alone = read_page(pixels[top:bottom, left:right]).text
            lines += 1
            if alone.split() == line.text.split():
                same += 1
            else:
                print(f"{path} {line.box}: {line.text!r} became {alone!r}")
    print(f"{same} of {lines} lines read the same: {same / lines:.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
