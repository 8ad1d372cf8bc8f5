"""Which model a call uses."""

from collections.abc import Callable, Iterator
from importlib import import_module

from local_eyes.ask import sight
from local_eyes.backends.contract import Model
from local_eyes.errors import LocalEyesError
from local_eyes.settings import Settings


def choose_model(settings: Settings) -> Model:
    """The backend's best model that is known to see. May load a model, to give it the sight test."""
    return _first(settings, sight.sees)


def expected_model(settings: Settings) -> Model:
    """The model that `choose_model` would try first, found without asking or loading any."""
    return _first(settings, lambda model: sight.known(model) is not False)


def _first(settings: Settings, trusted: Callable[[Model], bool]) -> Model:
    blind = []
    for model in _candidates(settings):
        if trusted(model):
            return model
        blind.append(model.name)
    raise LocalEyesError(
        "model_blind",
        f"{', '.join(blind)} failed the sight test: it could not read a code from a picture, so it is not used.",
        "Update the model server or use another vision model, such as gemma4:e4b. "
        "LOCAL_EYES_SIGHT_TEST=0 trusts it anyway.",
    )


def _candidates(settings: Settings) -> Iterator[Model]:
    if settings.backend == "none":
        raise LocalEyesError(
            "model_unavailable",
            "The backend is `none`, so no model is used.",
            "Unset LOCAL_EYES_BACKEND, start Ollama and run `ollama pull gemma4:e4b`.",
        )
    backend = import_module(f"local_eyes.backends.{'ollama' if settings.backend == 'auto' else settings.backend}")
    yield from backend.find_models(settings)
