"""Language identification. An accent can pass for another language, so in doubt several are decoded and compared."""

import math

from local_eyes.engines.speech.whisper.checks import MIN_LOG_PROBABILITY, Hypothesis

# Each language's probability, the highest first.
LanguageProbabilities = dict[str, float]

# Below this probability other languages are decoded too; the runner-up if it has at least this.
CONFIDENT_PROBABILITY, MIN_RUNNER_UP_PROBABILITY = 0.8, 0.1
# A recording seldom changes its language, so a change takes more.
CONFIDENT_CHANGE_PROBABILITY = 0.98
# Doubtful Latin is nearly always a living language, spoken with an accent.
UNLIKELY_LANGUAGES = {"la"}
# The weight of a language's log probability beside a hypothesis's own.
DETECTION_WEIGHT = 0.1


def candidate_languages(batch: list[LanguageProbabilities], expected: str | None) -> list[LanguageProbabilities]:
    """For each chunk, the languages worth decoding it in."""
    if len(batch) > 1 and not expected:
        expected = max(batch[0], key=lambda language: sum(detected[language] for detected in batch))
    return [{language: detected[language] for language in _candidates(detected, expected)} for detected in batch]


def best_hypothesis(hypotheses: list[Hypothesis], detected: LanguageProbabilities) -> Hypothesis:
    def score(hypothesis: Hypothesis) -> float:
        # A loop scores well whatever the language, so its score says nothing.
        fit = MIN_LOG_PROBABILITY if hypothesis.is_loop else hypothesis.log_probability
        return fit + DETECTION_WEIGHT * math.log(detected[hypothesis.language] + 1e-9)

    return max(hypotheses, key=score)


def _candidates(detected: LanguageProbabilities, expected: str | None) -> set[str]:
    first, second, *_ = detected
    if first == expected or detected[first] >= (CONFIDENT_CHANGE_PROBABILITY if expected else CONFIDENT_PROBABILITY):
        return {first}
    likely = {first, second} if detected[second] >= MIN_RUNNER_UP_PROBABILITY else {first}
    return (likely - UNLIKELY_LANGUAGES) | {expected or "en"}
