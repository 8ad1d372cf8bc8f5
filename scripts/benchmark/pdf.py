"""Time extract_text on a PDF beside pdfium alone: python -m scripts.benchmark.pdf FILE [--copies 5]."""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
import pypdfium2 as pdfium

from local_eyes import extract_text

ROUNDS = 3


def with_pdfium_alone(path: Path) -> None:
    with pdfium.PdfDocument(path) as document:
        for page in document:
            page.get_textpage().get_text_range()


def seconds(read: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """Wall time and processor time."""
    wall, processor = time.perf_counter(), time.process_time()
    read(path)
    return round(time.perf_counter() - wall, 2), round(time.process_time() - processor, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="read a document made of this many copies")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path, content = Path(folder) / "timed.pdf", options.file.read_bytes()
        if options.copies > 1:
            with pdfium.PdfDocument.new() as joined:
                for _ in range(options.copies):
                    joined.import_pages(pdfium.PdfDocument(content))
                joined.save(path)
            content = path.read_bytes()
        # The first round includes loading the libraries.
        for number in range(1, ROUNDS + 1):
            path.write_bytes(content + b"\n" * number)  # other bytes, so that the cache does not answer
            figures = {
                "pdfium_s": seconds(with_pdfium_alone, path),
                "extract_text_s": seconds(lambda path: extract_text(path, backend="none"), path),
                "memory_mb": psutil.Process().memory_info().rss >> 20,
            }
            print(json.dumps(figures))


if __name__ == "__main__":
    main()
