"""Diarisation: which voice said each word of a recording."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.speech.clustering import Vectors, cluster
from local_eyes.engines.speech.embeddings import Embeddings
from local_eyes.engines.speech.model import Channel, Segment, Word
from local_eyes.engines.speech.segments import ends_clause

# An audio track's number, and its channel.
Source = tuple[int | None, Channel]

# Windows are averaged over up to this many seconds for clustering. Shorter speech than the minimum is too noisy.
PIECE_SECONDS, MIN_PIECE_SECONDS = 2.9, 0.9
# Clustering costs the cube of this.
MAX_PIECES = 1200
# A coordinate that is added to each embedding, so that the two sides of a call are never one voice.
_SIDES: dict[Channel, float] = {"mix": 0.0, "left": 0.4, "right": -0.4}
# What a change of speaker must gain, in cosine times seconds: between lines, at a comma or a pause, and elsewhere.
LINE_CHANGE_COST, CLAUSE_CHANGE_COST, CHANGE_COST = 0.01, 0.06, 0.15
CLAUSE_PAUSE_SECONDS = 0.25
# A window speaks for the words this many seconds from its middle, less and less.
REACH_SECONDS = 0.4


@dataclass(frozen=True)
class Speakers:
    """The voices of one recording. They count from 1, in order of first speaking."""

    count: int = 1
    may_hide_a_voice: bool = False
    # For each source, the spans of its windows, and the cosine of each with each voice.
    scores: Mapping[Source, tuple[NDArray[np.float64], Vectors]] | None = None

    @classmethod
    def find(cls, embeddings: Mapping[Source, Embeddings], count: int | None) -> "Speakers":
        vectors = {
            source: np.pad(own.vectors.astype(np.float32), ((0, 0), (0, 1)), constant_values=_SIDES[source[1]])
            for source, own in embeddings.items()
            if len(own.spans)
        }
        pieces = [piece for source in vectors for piece in _pieces(embeddings[source].spans, vectors[source])]
        # A side of a call may say nothing but "yes".
        long_sides = {np.sign(mean[-1]) for seconds, mean in pieces if seconds >= MIN_PIECE_SECONDS}
        pieces = [p for p in pieces if p[0] >= MIN_PIECE_SECONDS or np.sign(p[1][-1]) not in long_sides]
        if len(pieces) < 2:
            return cls()
        lengths, means = map(np.array, zip(*pieces[:: -(-len(pieces) // MAX_PIECES)], strict=True))
        clusters = cluster(means, lengths, count)
        centres = np.array([means[clusters.labels == voice].mean(axis=0) for voice in range(clusters.labels.max() + 1)])
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)
        scores = {source: (embeddings[source].spans, own @ centres.T) for source, own in vectors.items()}
        return cls(len(centres), clusters.may_hide_a_voice, scores).renumbered(_by_first_speaking(scores))

    def renumbered(self, first: Sequence[int]) -> "Speakers":
        """With those speakers first, in the order in which they come there."""
        order = [number - 1 for number in dict.fromkeys([*first, *range(1, self.count + 1)])]
        scores = {source: (spans, own[:, order]) for source, (spans, own) in (self.scores or {}).items()}
        return replace(self, scores=scores)

    def assign(self, segments: Sequence[Segment]) -> list[Segment]:
        """The segments with their speakers, each cut where its speaker changes."""
        labelled: list[Segment] = []
        for source in dict.fromkeys((segment.track, segment.channel) for segment in segments):
            own = [segment for segment in segments if (segment.track, segment.channel) == source]
            voices = iter(self._voices(source, own))
            for segment in own:
                spoken = [(next(voices), word) for word in segment.words]
                for voice, run in groupby(spoken, lambda pair: pair[0]):
                    labelled.append(replace(segment, words=tuple(word for _, word in run), speaker=voice + 1))
        return sorted(labelled, key=lambda segment: segment.start)

    def _voices(self, source: Source, segments: list[Segment]) -> list[int]:
        words = [word for segment in segments for word in segment.words]
        if self.count == 1 or not self.scores or source not in self.scores:
            return [0] * len(words)
        gains = np.array([_gain(word, *self.scores[source]) for word in words])
        return _viterbi(gains, [cost for segment in segments for cost in _change_costs(segment.words)])


def _pieces(spans: NDArray[np.float64], vectors: Vectors) -> Iterator[tuple[float, Vectors]]:
    """The length and the mean embedding of each run of overlapping windows."""
    first = 0
    for after in range(1, len(spans) + 1):
        start, end = spans[first, 0], spans[after - 1, 1]
        if after == len(spans) or spans[after, 0] >= end or spans[after, 1] - start > PIECE_SECONDS:
            yield end - start, vectors[first:after].mean(axis=0)
            first = after


def _by_first_speaking(scores: Mapping[Source, tuple[NDArray[np.float64], Vectors]]) -> list[int]:
    spans, voices = (np.concatenate(part) for part in zip(*scores.values(), strict=True))
    is_sound = spans[:, 1] - spans[:, 0] >= MIN_PIECE_SECONDS
    return [int(voice) + 1 for voice in voices[is_sound].argmax(axis=1)[spans[is_sound, 0].argsort()]]


def _gain(word: Word, spans: NDArray[np.float64], scores: Vectors) -> Vectors:
    """How well each voice fits the word, times its length."""
    nearest = int(np.searchsorted(spans[:, 0], word.middle))
    around = slice(max(0, nearest - 6), nearest + 2)
    spans, scores = spans[around], scores[around]
    outside = np.maximum(0, np.maximum(spans[:, 0] - word.middle, word.middle - spans[:, 1]))
    # A window that holds the word counts far more than one beyond a pause.
    closeness = -np.abs(spans.mean(axis=1) - word.middle) / REACH_SECONDS - outside / (REACH_SECONDS / 10)
    return np.asarray(np.average(scores, axis=0, weights=np.exp(closeness - closeness.max())) * (word.end - word.start))


def _change_costs(words: Sequence[Word]) -> Iterator[float]:
    """Before each word of a line."""
    yield LINE_CHANGE_COST
    for before, word in pairwise(words):
        is_break = ends_clause(before) or word.start - before.end >= CLAUSE_PAUSE_SECONDS
        yield CLAUSE_CHANGE_COST if is_break else CHANGE_COST


def _viterbi(gains: Vectors, change_costs: list[float]) -> list[int]:
    totals, origins = np.zeros(gains.shape[1]), []
    for gain, cost in zip(gains, change_costs, strict=True):
        origins.append(np.where(totals >= totals.max() - cost, np.arange(len(totals)), totals.argmax()))
        totals = np.maximum(totals, totals.max() - cost) + gain
    path = [int(totals.argmax())]
    for origin in origins[:0:-1]:
        path.append(int(origin[path[-1]]))
    return path[::-1]
