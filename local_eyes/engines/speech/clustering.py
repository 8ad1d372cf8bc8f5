"""Speaker clustering: Ward's method makes too many clusters, which are then merged while they are alike."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Labels = NDArray[np.intp]

# Clustering starts from this many groups at most, each of about this many seconds at least.
MAX_CLUSTERS, SECONDS_PER_CLUSTER = 24, 5.0
# Two clusters are one speaker at this affinity: the similarity between them, relative to that within each. That ratio
# holds over rooms and telephones, as the plain cosine does not. One reader's halves give 0.87 to 0.98.
MERGE_THRESHOLD = 0.86
# Someone who says a tenth as much as another must differ more, or is that person laughing or whispering.
MINOR_SHARE, MINOR_MARGIN = 0.1, 0.05
# Below this ratio, a merge is a close call.
SAFE_MERGE_THRESHOLD = 0.915
# The usual cosine between two embeddings of one speaker. It stands in for a cluster of one, which must differ more.
USUAL_COHESION, SINGLETON_MARGIN = 0.76, 0.1
# Embeddings of one sentence, and those that clustering picked for being alike, agree more than their speaker's do.
MAX_COHESION = 0.81
# A cluster with less speech than this is an outlier.
MIN_SPEAKER_SECONDS = 1.5


@dataclass(frozen=True)
class Clusters:
    labels: Labels  # from 0, and -1 for an outlier
    may_be_undercounted: bool = False  # there is one speaker, and the last merge was a close call


def cluster(embeddings: Vectors, seconds: NDArray[np.float64], count: int | None) -> Clusters:
    """Each embedding stands for a few `seconds` of speech. `count` is the number of speakers, if known."""
    if count:
        return Clusters(_ward(embeddings, seconds, count))
    labels = _ward(embeddings, seconds, int(np.clip(seconds.sum() / SECONDS_PER_CLUSTER, 3, MAX_CLUSTERS)))
    similarity = embeddings @ embeddings.T
    was_close = False
    while labels.max() > 0:
        sizes = np.bincount(labels, seconds)
        is_minor = np.minimum.outer(sizes, sizes) < MINOR_SHARE * np.maximum.outer(sizes, sizes)
        affinity = _cluster_affinity(similarity, labels) + MINOR_MARGIN * is_minor
        first, second = np.unravel_index(affinity.argmax(), affinity.shape)
        if affinity[first, second] < MERGE_THRESHOLD:
            break
        was_close = bool(affinity[first, second] < SAFE_MERGE_THRESHOLD)
        labels = _renumbered(np.where(labels == second, first, labels))
    sizes = np.bincount(labels, seconds)
    is_speaker = sizes >= min(MIN_SPEAKER_SECONDS, sizes.max())
    return Clusters(np.where(is_speaker, np.cumsum(is_speaker) - 1, -1)[labels], was_close and len(sizes) == 1)


def _cluster_affinity(similarity: Vectors, labels: Labels) -> NDArray[np.float64]:
    """For each two clusters, the mean similarity between them over the geometric mean of those within each."""
    members = np.eye(labels.max() + 1)[labels]
    counts = members.sum(axis=0)
    totals = members.T @ similarity @ members
    within = (totals.diagonal() - similarity.diagonal() @ members) / np.maximum(1, counts * (counts - 1))
    cohesion = np.where(counts > 1, np.clip(within, 1e-6, MAX_COHESION), USUAL_COHESION)
    affinity: NDArray[np.float64] = totals / np.outer(counts, counts) / np.sqrt(np.outer(cohesion, cohesion))
    affinity += SINGLETON_MARGIN * (np.minimum.outer(counts, counts) == 1)
    np.fill_diagonal(affinity, -np.inf)
    return affinity


def _ward(points: Vectors, weights: NDArray[np.float64], count: int) -> Labels:
    """Agglomerative clustering by Ward's criterion, down to `count` clusters."""
    weights, labels = weights.copy(), np.arange(len(points))
    lengths = np.square(points).sum(axis=1)
    cost = (lengths[:, None] + lengths - 2 * points @ points.T) / np.add.outer(1 / weights, 1 / weights)
    np.fill_diagonal(cost, np.inf)
    for _ in range(len(points) - count):
        a, b = np.unravel_index(cost.argmin(), cost.shape)
        # The update of Lance and Williams.
        merged = (weights[a] + weights) * cost[a] + (weights[b] + weights) * cost[b] - weights * cost[a, b]
        cost[a] = cost[:, a] = merged / (weights[a] + weights[b] + weights)
        cost[b] = cost[:, b] = np.inf
        weights[a] += weights[b]
        labels[labels == b] = a
    return _renumbered(labels)


def _renumbered(labels: Labels) -> Labels:
    return np.unique(labels, return_inverse=True)[1]
