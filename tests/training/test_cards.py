import hashlib
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_each_network_of_ours_has_a_card_with_its_hash():
    cards = "".join(card.read_text(encoding="utf-8") for card in ROOT.glob("scripts/training/*/CARD.md"))
    stated = dict(re.findall(r"`(local_eyes/[^`]+)`, SHA-256 `(\w*)`", cards))
    shipped = {
        path.relative_to(ROOT).as_posix() for path in ROOT.glob("local_eyes/**/*.onnx") if "speech" not in path.parts
    }
    assert shipped <= set(stated)
    assert stated == {name: hashlib.sha256((ROOT / name).read_bytes()).hexdigest() for name in stated}
