"""The speech models on this machine. A model that is here is used without touching the network."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from local_eyes.engines.speech.catalogue import DEFAULT_MODEL, MODELS, SpeechModel
from local_eyes.errors import LocalEyesError

# Written last, with each file's size: a folder without it, or unlike it, is unfinished or damaged.
MANIFEST = "manifest.json"
WAIT_REPORT_SECONDS = 1.0

Progress = Callable[[float, float | None, str], None]


def stored_models(model_dir: Path) -> list[str]:
    return [name for name, model in MODELS.items() if _is_complete(_folder(model, model_dir))]


def pull_command(name: str) -> str:
    return "local-eyes-cli pull" + ("" if name == DEFAULT_MODEL else f" {name}")


def fetch_model(name: str, model_dir: Path, progress: Progress) -> Path:
    """The model's folder, after downloading and converting it if need be. `progress` counts megabytes."""
    model = MODELS[name]
    folder = _folder(model, model_dir)
    if _is_complete(folder):
        return folder
    try:
        model_dir.mkdir(parents=True, exist_ok=True)
        with _locked(folder, lambda: progress(0, None, f"waiting for another download of the {name} speech model")):
            if not _is_complete(folder):
                _install(model, folder, progress)
    except OSError as error:
        raise LocalEyesError(
            "write_failed",
            f"The {name} speech model cannot be saved in {model_dir}: {error.strerror or error}.",
            f"Free {model.megabytes * 3 // 2} MB there, or set LOCAL_EYES_MODEL_DIR to a folder that can be written.",
        ) from None
    return folder


def _folder(model: SpeechModel, model_dir: Path) -> Path:
    return model_dir / f"{model.repository.partition('/')[2]}-{model.revision[:7]}"


def _is_complete(folder: Path) -> bool:
    try:
        sizes = json.loads((folder / MANIFEST).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


@contextmanager
def _locked(folder: Path, report_wait: Callable[[], None]) -> Iterator[None]:
    """The system frees this lock when its holder dies, so a killed download blocks nobody."""
    from filelock import FileLock, Timeout

    lock = FileLock(f"{folder}.lock")
    while not lock.is_locked:
        with suppress(Timeout):
            lock.acquire(timeout=WAIT_REPORT_SECONDS)
        if not lock.is_locked:
            report_wait()
    try:
        yield
    finally:
        lock.release()


def _install(model: SpeechModel, folder: Path, progress: Progress) -> None:
    downloads = folder.with_name(f"{folder.name}.download")
    downloads.mkdir(exist_ok=True)
    _download_files(model, downloads, progress)
    shutil.rmtree(folder, ignore_errors=True)
    if model.is_whisper:
        from local_eyes.engines.speech.whisper.convert import convert_whisper

        progress(model.megabytes, model.megabytes, f"converting the {model.name} speech model")
        folder.mkdir()
        try:
            convert_whisper(downloads, folder)
        except (ValueError, KeyError) as error:
            # A proxy's error page in place of a small file must not be kept for the next try.
            for name in model.small_files:
                (downloads / name).unlink()
            raise _download_error(model, f"its description arrived damaged: {error}") from None
        shutil.rmtree(downloads)
    else:
        downloads.replace(folder)
    sizes = {file.name: file.stat().st_size for file in folder.iterdir()}
    (folder / MANIFEST).write_text(json.dumps(sizes), encoding="utf-8")


def _download_files(model: SpeechModel, downloads: Path, progress: Progress) -> None:
    from local_eyes.engines.speech.download import DownloadError, download

    def report(size: int) -> None:
        progress(min(size // 10**6, model.megabytes), model.megabytes, f"downloading the {model.name} speech model")

    try:
        for name in model.small_files:
            download(model.repository, model.revision, downloads / name, None, lambda _: report(0))
        if not (downloads / model.weights).exists():
            download(model.repository, model.revision, downloads / model.weights, model.weights_sha256, report)
    except DownloadError as error:
        raise _download_error(model, str(error)) from None


def _download_error(model: SpeechModel, cause: str) -> LocalEyesError:
    return LocalEyesError(
        "download_failed",
        f"The {model.name} speech model ({model.repository}, {model.megabytes} MB) is not on this machine "
        f"and could not be downloaded ({cause}).",
        f"Run `{pull_command(model.name)}` while online, or run it on another machine and copy its "
        "LOCAL_EYES_MODEL_DIR folder here.",
    )
