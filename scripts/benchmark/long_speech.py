"""Long recordings over MCP: time a minute, peak memory, words lost or doubled at joins, and a window heard before.

    uv run python -m scripts.benchmark.long_speech --minutes 6 60 [--peer PYTHON] [--clips FOLDER]

A recording is strung together from short clips with known words. The peer is faster-whisper in its batched mode, on
the same weights; PYTHON is the interpreter of an environment that has it. At its default it packs several voices into
30 s, where Whisper skips whole sentences, and so it writes a third fewer words. It is run again with chunks of 15 s,
which is the fair comparison.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import median
from typing import NamedTuple

import anyio
from rapidfuzz.distance import Editops, Levenshtein

from local_eyes import transcribe_audio
from local_eyes.engines.speech.catalogue import DEFAULT_MODEL
from local_eyes.engines.speech.store import fetch_model
from local_eyes.media.ffmpeg import probe
from local_eyes.settings import load_settings
from local_eyes.tools.transcript.soundtrack import Soundtrack
from scripts.benchmark.memory import PeakMemory
from tests.speech import clips
from tests.surfaces import DEMO, call_mcp, mcp_client

SERVER_SETTINGS = {"LOCAL_EYES_BACKEND": "none", "LOCAL_EYES_MAX_CHARS": "0", "LOCAL_EYES_DEADLINE": "0"}
MAX_PAUSE_SECONDS = 0.5
WINDOWS, WINDOW_SECONDS = 9, 60
# Which of a few misheard words counts as the missing one is arbitrary.
NEAR_WORDS = 3

PEER = """
import json, os, sys, time
from faster_whisper import BatchedInferencePipeline, WhisperModel
threads = int(os.environ.get("OMP_NUM_THREADS", os.cpu_count()))
model = BatchedInferencePipeline(WhisperModel(sys.argv[1], device="cpu", compute_type="int8", cpu_threads=threads))
for path in sys.argv[3:]:
    started = time.perf_counter()
    text = " ".join(segment.text for segment in model.transcribe(path, chunk_length=int(sys.argv[2]))[0])
print(json.dumps([time.perf_counter() - started, text]))
"""


class ReferenceWord(NamedTuple):
    text: str
    clip: Path
    sentence: str
    position: int  # among the sentence's words


def make_recording(target: Path, minutes: float, folder: Path) -> list[ReferenceWord]:
    """Writes the recording and returns its words."""
    rows = [row for row in clips.truth(folder) if row["language"] == "en"]
    chance, said = random.Random(0), []

    def in_turns() -> Iterator[dict]:
        speakers = [list(own) for _, own in groupby(rows, lambda row: row["file"].partition("-")[0])]
        while True:
            for own in chance.sample(speakers, len(speakers)):
                yield from chance.sample(own, len(own))

    def pieces() -> Iterator[object]:
        seconds = 0.0
        for row in in_turns():
            if seconds >= minutes * 60:
                break
            clip, sentence = folder / row["file"], row["text"]
            said.extend(ReferenceWord(word, clip, sentence, place) for place, word in enumerate(clips.words(sentence)))
            for piece in (clips.sound(row["file"], folder), clips.silence(chance.uniform(0, MAX_PAUSE_SECONDS))):
                seconds += len(piece) / clips.RATE
                yield piece

    clips.ffmpeg("-i", clips.save(target.with_suffix(".wav"), *pieces()), target)
    return said


async def transcribe(path: Path, minutes: float) -> tuple[float, list[dict], float]:
    """Seconds taken once the model is loaded, the segments, and the seconds that a window takes afterwards."""
    async with mcp_client(env=SERVER_SETTINGS) as client:

        async def timed(**arguments: object) -> tuple[float, list[dict]]:
            started = time.perf_counter()
            result = await call_mcp(client, "transcribe_audio", **arguments)
            return time.perf_counter() - started, result["segments"]

        await timed(path=DEMO / "speech.ogg")
        seconds, segments = await timed(path=path)
        starts = [minutes * 60 * n / WINDOWS for n in range(WINDOWS)]
        again = [(await timed(path=path, start=start, end=start + WINDOW_SECONDS))[0] for start in starts]
    return seconds, segments, median(again)


def join_figures(path: Path, said: list[ReferenceWord], segments: list[dict]) -> dict[str, int]:
    """Counts the words missing or added right beside a cut between two chunks.

    One that is missing or added in its clip alone too is an ordinary recognition error, and no fault of the cut.
    """
    recording = probe(path)
    track = Soundtrack(str(path), recording.audio[0], recording)
    cuts = [chunk.end for index in range(len(track)) for chunk in track.block(index).chunks.get("mix", [])][:-1]
    timed_words = [(s["start"] + s["end"]) / 2 for s in segments for _ in clips.words(s["text"])]
    joins = {sum(middle < cut for middle in timed_words) for cut in cuts}
    counts = dict.fromkeys(["lost_at_joins", "added_at_joins", "misheard_at_joins"], 0)
    heard = [word for segment in segments for word in clips.words(segment["text"])]
    for edit in Levenshtein.editops([word.text for word in said], heard):
        places = {"delete": {edit.dest_pos}, "insert": {edit.dest_pos, edit.dest_pos + 1}}.get(edit.tag, set())
        if places & joins:
            word = said[min(edit.src_pos, len(said) - 1)]
            alone = edits_alone(word.clip, word.sentence)
            is_ordinary = any(e.tag == edit.tag and abs(e.src_pos - word.position) <= NEAR_WORDS for e in alone)
            counts[f"{'misheard' if is_ordinary else 'lost' if edit.tag == 'delete' else 'added'}_at_joins"] += 1
    return {"joins": len(joins), **counts}


@cache
def edits_alone(clip: Path, sentence: str) -> Editops:
    heard = " ".join(segment.text for segment in transcribe_audio(str(clip), language="en").segments)
    return Levenshtein.editops(clips.words(sentence), clips.words(heard))


def error_rate(said: list[ReferenceWord], text: str) -> float:
    return round(Levenshtein.distance([word.text for word in said], clips.words(text)) / len(said), 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, nargs="+", default=[6, 60])
    parser.add_argument("--clips", type=Path, default=clips.FOLDER, help="with truth.jsonl: file, language, text")
    parser.add_argument("--peer", metavar="PYTHON", help="run beside the first length")
    parser.add_argument("--peer-chunks", type=int, nargs="+", default=[15, 30], metavar="SECONDS")
    parser.add_argument("--joins", action="store_true", help="count the words lost or added between chunks")
    options = parser.parse_args()
    weights = fetch_model(DEFAULT_MODEL, load_settings().model_dir, lambda *_: None)
    first_pace = None
    for minutes in options.minutes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "speech.flac"
            said = make_recording(path, minutes, options.clips)
            with PeakMemory() as peak:
                seconds, segments, again = anyio.run(transcribe, path, minutes)
            pace = seconds / minutes
            figures = {
                "minutes": minutes,
                "seconds_a_minute": round(pace, 2),
                "pace_against_first": round(pace / (first_pace or pace), 2),
                "peak_mb": round(peak.megabytes),
                "word_error_rate": error_rate(said, " ".join(segment["text"] for segment in segments)),
                **(join_figures(path, said, segments) if options.joins else {}),
                "heard_window_ms": round(again * 1000, 1),
            }
            for chunk in options.peer_chunks if options.peer and first_pace is None else []:
                command = [options.peer, "-c", PEER, weights, str(chunk), DEMO / "speech.ogg", path]
                with PeakMemory() as peak:
                    output = subprocess.check_output(command, env=os.environ | {"ORT_DISABLE_TELEMETRY": "1"})
                peer_seconds, text = json.loads(output)
                figures[f"peer_with_{chunk}_s_chunks"] = {
                    "peak_mb": round(peak.megabytes),
                    "word_error_rate": error_rate(said, text),
                    "speedup": round(peer_seconds / seconds, 2),
                }
            first_pace = first_pace or pace
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
