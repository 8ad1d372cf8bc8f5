"""Score the shipped multilingual recogniser."""

from scripts.training.multilingual.data import MIX
from scripts.training.text import shipping

if __name__ == "__main__":
    shipping.evaluate("multilingual.onnx", MIX, ["ru", "uk", "el", "ko", "ar", "fa", "he", "th", "hi"])
