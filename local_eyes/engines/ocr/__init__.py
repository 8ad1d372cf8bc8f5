"""Reading text from pixels, with nothing to download and no server."""

from local_eyes.engines.ocr.model import PageText
from local_eyes.engines.ocr.read import ENGINE, forget, load_networks, read_box, read_lines, read_page, read_text

__all__ = ["ENGINE", "PageText", "forget", "load_networks", "read_box", "read_lines", "read_page", "read_text"]
