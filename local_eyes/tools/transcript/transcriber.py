"""A window of a recording's sound as lines with their speakers. Blocks are worked on side by side, and remembered."""

import heapq
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from itertools import islice, tee
from typing import TypeVar

from local_eyes.call import Call
from local_eyes.engines.imaging.network import STREAMS
from local_eyes.engines.speech.catalogue import MODELS
from local_eyes.engines.speech.embeddings import Embeddings, embed
from local_eyes.engines.speech.memory import remembered
from local_eyes.engines.speech.model import Channel, Hints, Segment
from local_eyes.engines.speech.recognition import load_recogniser, transcribe
from local_eyes.engines.speech.segments import main_language, within, without_echoes
from local_eyes.engines.speech.speakers import Source, Speakers
from local_eyes.engines.speech.vocabulary import with_terms
from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg import Window
from local_eyes.tools.transcript.soundtrack import Soundtrack

Value = TypeVar("Value")

# A block with less speech than this does not tell its language, and is expected to be in the opening's.
MIN_LANGUAGE_SECONDS = 20.0
# Seconds between speaker embeddings. A long recording has enough of each voice without their overlapping much.
HOP_SECONDS, LONG_HOP_SECONDS, LONG_RECORDING_SECONDS = 0.4, 1.2, 150.0
PROGRESS_SECONDS = 1.0


@dataclass(frozen=True)
class _Lines:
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
    # From the threads, which must not report by themselves.
    _downloading: list[tuple[float, float | None, str]] = field(default_factory=list)

    def speakers(self, count: int | None) -> Speakers:
        """Those of the whole recording, so that their numbers are the same in every window."""
        if count == 1:
            return Speakers()
        speakers = remembered(("speakers", *self.tracks, count), lambda: Speakers.find(self._embeddings(), count))
        if speakers.count == 1:
            return speakers
        # A cough or a laugh has a voice but no words, and should not take the first number.
        opening = [lines for track in self.tracks for lines in self._each(self._plain, track, range(1), "transcribing")]
        first = speakers.assign([segment for lines in opening for segment in lines.segments])
        return speakers.renumbered([segment.speaker for segment in first if segment.speaker])

    def segments(self, window: Window, speakers: Speakers, *, ahead: bool = True) -> Iterator[Segment]:
        """In order of time. Without `ahead`, no block is begun until its lines are asked for."""
        errors: list[tuple[Soundtrack, LocalEyesError]] = []
        yield from _merged([self._track_segments(track, window, speakers, errors, ahead) for track in self.tracks])
        if errors and len(errors) == len(self.tracks):
            raise errors[0][1]
        for track, _ in errors:
            self.call.warn(f"Audio track {track.number} ({track.track.codec}) cannot be decoded, and was not heard.")

    def _track_segments(
        self,
        track: Soundtrack,
        window: Window,
        speakers: Speakers,
        errors: list[tuple[Soundtrack, LocalEyesError]],
        ahead: bool,
    ) -> Iterator[Segment]:
        decoded, failed, warned = False, None, False
        for lines in self._each(self._with_vocabulary, track, track.blocks_of(window), "transcribing", ahead=ahead):
            decoded, failed = decoded or not lines.error, failed or lines.error
            for warning in lines.warnings:
                self.call.warn(warning)
                warned = True
            yield from within(speakers.assign(lines.segments), window.start, window.end)
        if failed and not decoded:
            errors.append((track, failed))
        elif failed and not warned:
            self.call.warn(f"The file is truncated or damaged, so what was read has gaps. {failed.message}")

    def _each(
        self,
        work: Callable[[Soundtrack, int], Value],
        track: Soundtrack,
        blocks: range,
        activity: str,
        *,
        ahead: bool = True,
    ) -> Iterator[Value]:
        """The outcome for each block, in order."""
        pool = ThreadPoolExecutor(STREAMS, thread_name_prefix="speech")
        seconds = track.recording.duration / len(track)
        waiting = (pool.submit(work, track, index) for index in blocks)
        running = deque(islice(waiting, 2 * STREAMS if ahead else 0))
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
            for block in self._each(_embed_block, track, range(len(track)), "telling speakers apart"):
                for channel, embeddings in block.items():
                    parts.setdefault((track.number, channel), []).append(embeddings)
        return {source: Embeddings.join(own) for source, own in parts.items()}

    def _plain(self, track: Soundtrack, index: int) -> _Lines:
        return self._lines(track, index, ())

    def _with_vocabulary(self, track: Soundtrack, index: int) -> _Lines:
        plain = self._plain(track, index)
        if not self.vocabulary:
            return plain
        prompted = self._lines(track, index, self.vocabulary)
        return replace(plain, segments=with_terms(plain.segments, prompted.segments, self.vocabulary))

    def _lines(self, track: Soundtrack, index: int, vocabulary: tuple[str, ...]) -> _Lines:
        key = "lines", track, index, self.model, self.language, vocabulary
        return remembered(key, lambda: self._transcribe(track, index, vocabulary))

    def _transcribe(self, track: Soundtrack, index: int, vocabulary: tuple[str, ...]) -> _Lines:
        block = track.block(index)
        channels = []
        for channel, passages in block.passages.items():
            hints = Hints(self.language, None, vocabulary)
            if index and not self.language and sum(passage.seconds for passage in passages) < MIN_LANGUAGE_SECONDS:
                hints = replace(hints, likely_language=main_language(self._plain(track, 0).segments))
            # A short recording is quickest on all cores; a large model has no memory for two blocks.
            streams = STREAMS if len(track) > 1 and MODELS[self.model].batch > 1 else 1
            recogniser = load_recogniser(self.model, self.call.settings.model_dir, streams, self._note_download)
            lines = transcribe(recogniser, passages, hints)
            channels.append(iter([replace(line, track=track.number, channel=channel) for line in lines]))
        return _Lines(list(_merged(channels)), block.warnings, block.error)

    def _note_download(self, done: float, total: float | None, message: str) -> None:
        self._downloading[:] = [(done, total, message)]


def _embed_block(track: Soundtrack, index: int) -> dict[Channel, Embeddings]:
    hop = LONG_HOP_SECONDS if track.recording.duration > LONG_RECORDING_SECONDS else HOP_SECONDS
    return remembered(
        ("embeddings", track, index),
        lambda: {channel: embed(passages, hop) for channel, passages in track.block(index).passages.items()},
    )


def _merged(sources: Sequence[Iterator[Segment]]) -> Iterator[Segment]:
    """In order of time, with what two of them hold given once."""
    merged: Iterator[Segment] = iter(())
    for source in sources:
        merged, earlier = tee(merged)
        merged = iter(heapq.merge(merged, without_echoes(source, earlier), key=lambda segment: segment.start))
    return merged
