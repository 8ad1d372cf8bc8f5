"""A window of a recording as segments with their speakers. Blocks are transcribed in parallel, and cached."""

import heapq
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from itertools import islice, tee
from typing import TypeVar

from local_eyes.call import Call
from local_eyes.engines.imaging.network import STREAMS
from local_eyes.engines.speech.cache import memoised
from local_eyes.engines.speech.catalogue import MODELS
from local_eyes.engines.speech.diarisation import Diarisation, Source
from local_eyes.engines.speech.embeddings import Embeddings, embed
from local_eyes.engines.speech.model import Channel, RecognitionOptions, Segment
from local_eyes.engines.speech.recognition import load_recogniser, transcribe
from local_eyes.engines.speech.segments import main_language, within, without_duplicates
from local_eyes.engines.speech.vocabulary import apply_vocabulary
from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg import Window
from local_eyes.tools.transcript.soundtrack import Soundtrack

Value = TypeVar("Value")

# A block with less speech than this does not tell its language, and is expected to be in the opening's.
MIN_LANGUAGE_SECONDS = 20.0
# Seconds between speaker embeddings. A long recording has enough of each speaker without their overlapping much.
HOP_SECONDS, LONG_HOP_SECONDS, LONG_RECORDING_SECONDS = 0.4, 1.2, 150.0
PROGRESS_SECONDS = 1.0


@dataclass(frozen=True)
class _BlockTranscript:
    segments: list[Segment]
    warnings: tuple[str, ...]
    error: LocalEyesError | None


@dataclass
class Transcriber:
    call: Call
    tracks: Sequence[Soundtrack]
    model: str
    language: str | None
    vocabulary: tuple[str, ...] = ()
    # The latest progress of a model's download. The threads must not report it by themselves.
    _downloading: list[tuple[float, float | None, str]] = field(default_factory=list)

    def diarise(self, count: int | None) -> Diarisation:
        """Of the whole recording, so that the speakers' numbers are the same in every window."""
        if count == 1:
            return Diarisation()
        diarisation = memoised(("speakers", *self.tracks, count), lambda: Diarisation.find(self._embeddings(), count))
        if diarisation.count == 1:
            return diarisation
        # A cough or a laugh has an embedding but no words, and should not take the first number.
        opening = [
            transcript
            for track in self.tracks
            for transcript in self._map_blocks(self._unprompted, track, range(1), "transcribing")
        ]
        first = diarisation.assign([segment for transcript in opening for segment in transcript.segments])
        return diarisation.renumbered([segment.speaker for segment in first if segment.speaker])

    def segments(self, window: Window, diarisation: Diarisation, *, prefetch: bool = True) -> Iterator[Segment]:
        """In order of time. Without `prefetch`, no block is begun until its segments are asked for."""
        errors: list[tuple[Soundtrack, LocalEyesError]] = []
        yield from _merged(
            [self._track_segments(track, window, diarisation, errors, prefetch) for track in self.tracks]
        )
        if errors and len(errors) == len(self.tracks):
            raise errors[0][1]
        for track, _ in errors:
            self.call.warn(f"Audio track {track.number} ({track.track.codec}) cannot be decoded, and was not heard.")

    def _track_segments(
        self,
        track: Soundtrack,
        window: Window,
        diarisation: Diarisation,
        errors: list[tuple[Soundtrack, LocalEyesError]],
        prefetch: bool,
    ) -> Iterator[Segment]:
        decoded, failed, warned = False, None, False
        for transcript in self._map_blocks(
            self._with_vocabulary, track, track.blocks_of(window), "transcribing", prefetch=prefetch
        ):
            decoded, failed = decoded or not transcript.error, failed or transcript.error
            for warning in transcript.warnings:
                self.call.warn(warning)
                warned = True
            yield from within(diarisation.assign(transcript.segments), window.start, window.end)
        if failed and not decoded:
            errors.append((track, failed))
        elif failed and not warned:
            self.call.warn(f"The file is truncated or damaged, so what was read has gaps. {failed.message}")

    def _map_blocks(
        self,
        work: Callable[[Soundtrack, int], Value],
        track: Soundtrack,
        blocks: range,
        activity: str,
        *,
        prefetch: bool = True,
    ) -> Iterator[Value]:
        """The outcome for each block, in order."""
        pool = ThreadPoolExecutor(STREAMS, thread_name_prefix="speech")
        seconds = track.recording.duration / len(track)
        waiting = (pool.submit(work, track, index) for index in blocks)
        running = deque(islice(waiting, 2 * STREAMS if prefetch else 0))
        try:
            for done in range(len(blocks)):
                running.extend(islice(waiting, 1))
                progress = round(done * seconds, 1), round(len(blocks) * seconds, 1), activity
                self.call.progress(*progress)
                while wait([running[0]], PROGRESS_SECONDS).not_done:
                    self.call.progress(*(self._downloading.pop() if self._downloading else progress))
                yield running.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _embeddings(self) -> dict[Source, Embeddings]:
        parts: dict[Source, list[Embeddings]] = {}
        for track in self.tracks:
            for block in self._map_blocks(_embed_block, track, range(len(track)), "telling speakers apart"):
                for channel, embeddings in block.items():
                    parts.setdefault((track.number, channel), []).append(embeddings)
        return {source: Embeddings.join(own) for source, own in parts.items()}

    def _unprompted(self, track: Soundtrack, index: int) -> _BlockTranscript:
        return self._cached_transcript(track, index, ())

    def _with_vocabulary(self, track: Soundtrack, index: int) -> _BlockTranscript:
        plain = self._unprompted(track, index)
        if not self.vocabulary:
            return plain
        prompted = self._cached_transcript(track, index, self.vocabulary)
        return replace(plain, segments=apply_vocabulary(plain.segments, prompted.segments, self.vocabulary))

    def _cached_transcript(self, track: Soundtrack, index: int, vocabulary: tuple[str, ...]) -> _BlockTranscript:
        key = "transcript", track, index, self.model, self.language, vocabulary
        return memoised(key, lambda: self._transcribe(track, index, vocabulary))

    def _transcribe(self, track: Soundtrack, index: int, vocabulary: tuple[str, ...]) -> _BlockTranscript:
        block = track.block(index)
        channels = []
        for channel, chunks in block.chunks.items():
            options = RecognitionOptions(self.language, None, vocabulary)
            if index and not self.language and sum(chunk.seconds for chunk in chunks) < MIN_LANGUAGE_SECONDS:
                options = replace(options, likely_language=main_language(self._unprompted(track, 0).segments))
            # A short recording is quickest on all cores; a large model has no memory for two blocks.
            streams = STREAMS if len(track) > 1 and MODELS[self.model].batch > 1 else 1
            recogniser = load_recogniser(self.model, self.call.settings.model_dir, streams, self._note_download)
            segments = transcribe(recogniser, chunks, options)
            channels.append(iter([replace(segment, track=track.number, channel=channel) for segment in segments]))
        return _BlockTranscript(list(_merged(channels)), block.warnings, block.error)

    def _note_download(self, done: float, total: float | None, message: str) -> None:
        self._downloading[:] = [(done, total, message)]


def _embed_block(track: Soundtrack, index: int) -> dict[Channel, Embeddings]:
    hop = LONG_HOP_SECONDS if track.recording.duration > LONG_RECORDING_SECONDS else HOP_SECONDS
    return memoised(
        ("embeddings", track, index),
        lambda: {channel: embed(chunks, hop) for channel, chunks in track.block(index).chunks.items()},
    )


def _merged(sources: Sequence[Iterator[Segment]]) -> Iterator[Segment]:
    """In order of time, with what two of them hold given once."""
    merged: Iterator[Segment] = iter(())
    for source in sources:
        merged, earlier = tee(merged)
        merged = iter(heapq.merge(merged, without_duplicates(source, earlier), key=lambda segment: segment.start))
    return merged
