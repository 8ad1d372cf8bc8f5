"""Diarisation: which speaker said each word of a recording."""

import math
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

# For clustering, windows are averaged over subsegments of up to this many seconds. Shorter ones are too noisy.
SUBSEGMENT_SECONDS, MIN_SUBSEGMENT_SECONDS = 2.9, 0.9
# Clustering costs the cube of this.
MAX_SUBSEGMENTS = 1200
# A coordinate that is added to each embedding, so that the two sides of a call are never one speaker.
_CHANNEL_FEATURE: dict[Channel, float] = {"mix": 0.0, "left": 0.4, "right": -0.4}
# What a change of speaker costs, in cosine times seconds: between segments, at a comma or a pause, and elsewhere.
SEGMENT_SWITCH_PENALTY, CLAUSE_SWITCH_PENALTY, SWITCH_PENALTY = 0.01, 0.06, 0.15
CLAUSE_PAUSE_SECONDS = 0.25
# A window's weight for a word falls by a factor of e for each this many seconds from its middle.
DECAY_SECONDS = 0.4


@dataclass(frozen=True)
class Diarisation:
    """The speakers of one recording. They count from 1, in order of first speaking."""

    count: int = 1
    may_be_undercounted: bool = False
    # For each source, the spans of its windows, and the cosine of each with each speaker's centroid.
    scores: Mapping[Source, tuple[NDArray[np.float64], Vectors]] | None = None

    @classmethod
    def find(cls, embeddings: Mapping[Source, Embeddings], count: int | None) -> "Diarisation":
        vectors = {source: _with_channel(own, source[1]) for source, own in embeddings.items() if len(own.spans)}
        subsegments = _reliable(
            [part for source, own in vectors.items() for part in _subsegments(embeddings[source].spans, own)]
        )
        if len(subsegments) < 2:
            return cls()
        stride = math.ceil(len(subsegments) / MAX_SUBSEGMENTS)
        lengths, means = map(np.array, zip(*subsegments[::stride], strict=True))
        clusters = cluster(means, lengths, count)
        centroids = np.array([means[clusters.labels == n].mean(axis=0) for n in range(clusters.labels.max() + 1)])
        centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
        scores = {source: (embeddings[source].spans, own @ centroids.T) for source, own in vectors.items()}
        return cls(len(centroids), clusters.may_be_undercounted, scores).renumbered(_by_first_speaking(scores))

    def renumbered(self, first: Sequence[int]) -> "Diarisation":
        """With those speakers first, in the order in which they come there."""
        order = [number - 1 for number in dict.fromkeys([*first, *range(1, self.count + 1)])]
        scores = {source: (spans, own[:, order]) for source, (spans, own) in (self.scores or {}).items()}
        return replace(self, scores=scores)

    def assign(self, segments: Sequence[Segment]) -> list[Segment]:
        """The segments with their speakers, each cut where its speaker changes."""
        labelled: list[Segment] = []
        for source in dict.fromkeys((segment.track, segment.channel) for segment in segments):
            own = [segment for segment in segments if (segment.track, segment.channel) == source]
            speakers = iter(self._word_speakers(source, own))
            for segment in own:
                spoken = [(next(speakers), word) for word in segment.words]
                for speaker, run in groupby(spoken, lambda pair: pair[0]):
                    labelled.append(replace(segment, words=tuple(word for _, word in run), speaker=speaker + 1))
        return sorted(labelled, key=lambda segment: segment.start)

    def _word_speakers(self, source: Source, segments: list[Segment]) -> list[int]:
        words = [word for segment in segments for word in segment.words]
        if self.count == 1 or not self.scores or source not in self.scores:
            return [0] * len(words)
        emissions = np.array([_emission_scores(word, *self.scores[source]) for word in words])
        return _viterbi(emissions, [penalty for segment in segments for penalty in _switch_penalties(segment.words)])


def _with_channel(embeddings: Embeddings, channel: Channel) -> Vectors:
    return np.pad(embeddings.vectors.astype(np.float32), ((0, 0), (0, 1)), constant_values=_CHANNEL_FEATURE[channel])


def _subsegments(spans: NDArray[np.float64], vectors: Vectors) -> Iterator[tuple[float, Vectors]]:
    """The length and the mean embedding of each run of overlapping windows."""
    first = 0
    for after in range(1, len(spans) + 1):
        start, end = spans[first, 0], spans[after - 1, 1]
        if after == len(spans) or spans[after, 0] >= end or spans[after, 1] - start > SUBSEGMENT_SECONDS:
            yield end - start, vectors[first:after].mean(axis=0)
            first = after


def _reliable(subsegments: list[tuple[float, Vectors]]) -> list[tuple[float, Vectors]]:
    """Without the short ones, unless their channel has no others: a side of a call may say nothing but "yes"."""
    long_channels = {np.sign(mean[-1]) for seconds, mean in subsegments if seconds >= MIN_SUBSEGMENT_SECONDS}
    return [
        (seconds, mean)
        for seconds, mean in subsegments
        if seconds >= MIN_SUBSEGMENT_SECONDS or np.sign(mean[-1]) not in long_channels
    ]


def _by_first_speaking(scores: Mapping[Source, tuple[NDArray[np.float64], Vectors]]) -> list[int]:
    spans, speakers = (np.concatenate(part) for part in zip(*scores.values(), strict=True))
    is_long = spans[:, 1] - spans[:, 0] >= MIN_SUBSEGMENT_SECONDS
    return [int(speaker) + 1 for speaker in speakers[is_long].argmax(axis=1)[spans[is_long, 0].argsort()]]


def _emission_scores(word: Word, spans: NDArray[np.float64], scores: Vectors) -> Vectors:
    """How well each speaker fits the word, times its length."""
    nearest = int(np.searchsorted(spans[:, 0], word.middle))
    around = slice(max(0, nearest - 6), nearest + 2)
    spans, scores = spans[around], scores[around]
    outside = np.maximum(0, np.maximum(spans[:, 0] - word.middle, word.middle - spans[:, 1]))
    # A window that holds the word counts far more than one beyond a pause.
    log_weights = -np.abs(spans.mean(axis=1) - word.middle) / DECAY_SECONDS - outside / (DECAY_SECONDS / 10)
    mean: Vectors = np.average(scores, axis=0, weights=np.exp(log_weights - log_weights.max()))
    return mean * (word.end - word.start)


def _switch_penalties(words: Sequence[Word]) -> Iterator[float]:
    """Before each word of a segment."""
    yield SEGMENT_SWITCH_PENALTY
    for before, word in pairwise(words):
        is_break = ends_clause(before) or word.start - before.end >= CLAUSE_PAUSE_SECONDS
        yield CLAUSE_SWITCH_PENALTY if is_break else SWITCH_PENALTY


def _viterbi(emissions: Vectors, penalties: list[float]) -> list[int]:
    totals, backpointers = np.zeros(emissions.shape[1]), []
    for emission, penalty in zip(emissions, penalties, strict=True):
        backpointers.append(np.where(totals >= totals.max() - penalty, np.arange(len(totals)), totals.argmax()))
        totals = np.maximum(totals, totals.max() - penalty) + emission
    path = [int(totals.argmax())]
    for backpointer in backpointers[:0:-1]:
        path.append(int(backpointer[path[-1]]))
    return path[::-1]
