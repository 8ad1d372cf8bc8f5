import pytest

from local_eyes.engines.speech.model import Segment, Word
from local_eyes.engines.speech.vocabulary import apply_vocabulary


def heard(text, confidence):
    """Three seconds, shared out evenly."""
    words = text.split()
    step = 3 / len(words)
    return [Segment(tuple(Word(n * step, (n + 1) * step, f" {word}", confidence) for n, word in enumerate(words)))]


@pytest.mark.parametrize(
    ("plain", "confidence", "prompted", "term", "result"),
    [
        ("Restart Cooper Nettie's.", 0.6, "Restart Kubernetes", "Kubernetes", "Restart Kubernetes."),
        ("use open vino now", 0.99, "use Openvino now", "OpenVINO", "use OpenVINO now"),
        ("That is John's car", 0.99, "That is Jon's car", "Jon", "That is Jon's car"),
        ("Thanks for coming", 0.4, "Thanks Kubernetes coming", "Kubernetes", "Thanks for coming"),
        ("She got married", 0.99, "She got Marianne", "Marianne", "She got married"),
        ("Thank you.", 0.5, "Anna, Thank you.", "Anna", "Thank you."),
    ],
)
def test_a_term_replaces_only_what_sounds_like_it(plain, confidence, prompted, term, result):
    (line,) = apply_vocabulary(heard(plain, confidence), heard(prompted, 0.9), [term])
    assert line.text == result
