"""Score the shipped quick recogniser."""

from scripts.training.quick.data import MIX
from scripts.training.text import shipping

if __name__ == "__main__":
    shipping.evaluate("quick.onnx", MIX, ["Latin"])
