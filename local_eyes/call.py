"""What a tool can do while it runs: reach its media and the model, warn, report progress, write files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

from pydantic import BaseModel

from local_eyes.engines.imaging.geometry import Box
from local_eyes.errors import LocalEyesError
from local_eyes.events import Emit, ModelAnswered, NoModel, Progress, RequestedDone, Uncacheable, Warned, WritingFile
from local_eyes.media.output import create_output
from local_eyes.media.source import Kind, Media
from local_eyes.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image

    from local_eyes.ask import Model, ValidatedReply
    from local_eyes.media.image import Picture

Reply = TypeVar("Reply", bound=BaseModel)
Value = TypeVar("Value")

NO_MODEL_WARNING = "No model is working, so the fields that need one are null."
MODEL_DOWN = ("model_unavailable", "rate_limited")
_BAD_REPLIES = ("invalid_reply", "reply_blocked", "reply_truncated", "context_overflow")
_WITHOUT_A_MODEL = (
    "These work with no model: read_ui, extract_text, describe_image, compare_ui, probe_media, get_frames, "
    "and transcribe_audio, analyze_video and analyze_document without `question`."
)


class Call:
    def __init__(
        self, settings: Settings, opened: Mapping[str, Media], emit: Emit, over_mcp: bool, use_model: bool = True
    ) -> None:
        self.settings = settings
        self._over_mcp = over_mcp
        self._use_model = use_model
        self._opened = opened
        self._emit = emit
        self._chosen: Model | LocalEyesError | None = None
        self._progress = Progress(0, None, "")

    def without_model(self, opened: Mapping[str, Media]) -> "Call":
        """A call for running another tool, with no model, as part of this one."""
        return Call(self.settings.model_copy(update={"backend": "none"}), opened, self._emit, self._over_mcp)

    def media(self, source: str) -> Media:
        return self._opened[source]

    def fetch(self, source: str, kind: Kind, scratch: Path, *, sound_only: bool = False) -> Media:
        """Bring a source that is not a path into the empty folder `scratch`, if this caller may use it."""
        from local_eyes.media.fetch import fetch

        return fetch(
            source,
            kind,
            self.settings,
            over_mcp=self._over_mcp,
            scratch=scratch,
            progress=self.downloading,
            sound_only=sound_only,
        )

    def picture(self, source: str, region: Box | None = None) -> "Picture":
        from local_eyes.media.image import load_picture

        picture = load_picture(self.media(source), region)
        for warning in picture.warnings:
            self.warn(warning)
        return picture

    def warn(self, message: str, *, transient: bool = False) -> None:
        """`transient`: the trouble may be gone next time, so this result is not kept."""
        self._emit(Warned(message))
        if transient:
            self._emit(Uncacheable())

    def progress(self, done: float, total: float | None, message: str) -> None:
        self._progress = Progress(done, total, message)
        self._emit(self._progress)

    def downloading(self, done: float, total: float | None) -> None:
        self.progress(done, total, "downloading")

    @contextmanager
    def create_file(self, name: str, output: str | None = None) -> Iterator[tuple[Path, BinaryIO]]:
        """A new file for the caller, at `output` or in our own folder."""
        self._emit(Uncacheable())
        with create_output(name, output, self.settings) as (path, file):
            self._emit(WritingFile(path))
            yield path, file
        self._emit(WritingFile(None))

    def model(self) -> "Model | None":
        """The model, for work that can do without one. A backend that the user named and that fails is an error."""
        chosen = self._choose()
        if not isinstance(chosen, LocalEyesError):
            return chosen
        quiet = self.settings.backend == "none"
        self._emit(NoModel(None if quiet else f"{NO_MODEL_WARNING} {chosen}"))
        return None

    def require_model(self) -> "Model":
        chosen = self._choose()
        if isinstance(chosen, LocalEyesError):
            raise LocalEyesError("model_unavailable", chosen.message, f"{chosen.fix} {_WITHOUT_A_MODEL}")
        return chosen

    @contextmanager
    def model_optional(self, *, unasked: bool = False) -> Iterator[None]:
        """Around the model's part of a result. Under `auto` its failure ends the block with a warning, and no more.

        `unasked`: all that the caller asked for has been yielded, so a reply need not wait for this block.
        """
        if self.settings.backend != "auto":
            yield
            return
        if unasked:
            self._emit(RequestedDone())
        try:
            yield
        except LocalEyesError as error:
            if error.code not in (*MODEL_DOWN, *_BAD_REPLIES):
                raise
            self.warn(f"The model failed, so only what was measured is given. {error.message}", transient=True)
            if error.code in MODEL_DOWN:
                self._chosen = error  # or each later question would wait for the same time-out
                self._emit(NoModel(None))

    def expects_model(self, *, required: bool) -> bool:
        """For long work that asks at its end: fails now if the model will be missing, but waits for none to load."""
        if self.settings.backend != "none":
            from local_eyes.ask import expected_model

            with suppress(LocalEyesError):
                expected_model(self.settings)
                return True
        return (self.require_model() if required else self.model()) is not None

    def ask(
        self,
        reply: type[Reply],
        instruction: str,
        *,
        facts: dict[str, Any] | None = None,
        images: "Sequence[Image]" = (),
    ) -> Reply:
        """Ask the model. `instruction` is our own text; all text from users or media goes in `facts`."""
        from local_eyes.ask import ask

        model = self.require_model()
        with self.waiting_for_model():
            return self.record(ask(model, reply, instruction, facts=facts, images=images))

    def record(self, answer: "ValidatedReply[Value]") -> Value:
        """Note an answer in `_meta`, and return its reply."""
        model = self.require_model()
        self._emit(ModelAnswered(model.backend, model.name, model.identity, answer.attempts))
        for warning in answer.warnings:
            self.warn(warning)
        return answer.reply

    @contextmanager
    def waiting_for_model(self) -> Iterator[None]:
        self._emit(Progress(self._progress.done, self._progress.total, "waiting for the model", waiting_for_model=True))
        yield
        self._emit(self._progress)

    def _choose(self) -> "Model | LocalEyesError":
        """The model, or why there is none when that is no fault."""
        if self.settings.backend == "none":
            return LocalEyesError(
                "model_unavailable",
                "This call needs a model, and models are switched off.",
                "Set LOCAL_EYES_BACKEND=auto, with Ollama running a vision model."
                if self._use_model
                else "Call again without use_model=false.",
            )
        if self._chosen is None:
            from local_eyes.ask import choose_model

            with self.waiting_for_model():
                try:
                    self._chosen = choose_model(self.settings)
                except LocalEyesError as error:
                    if self.settings.backend != "auto":
                        raise
                    self._chosen = error
        return self._chosen
