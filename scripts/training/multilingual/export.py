"""Round the multilingual recogniser to 8 bits, and ship it."""

from pathlib import Path

from scripts.training.multilingual.data import MIX
from scripts.training.multilingual.train import FRAMES
from scripts.training.quick.model import LineNetwork
from scripts.training.text import shipping

if __name__ == "__main__":
    shipping.export(Path(__file__).parent, LineNetwork(MIX.alphabet, FRAMES), MIX)
