"""Everything between a tool and a language model. Importing this loads no SDK and no imaging library."""

from local_eyes.ask.choice import choose_model, expected_model
from local_eyes.ask.loop import ValidatedReply, ask, ask_json
from local_eyes.backends.contract import Model

__all__ = ["Model", "ValidatedReply", "ask", "ask_json", "choose_model", "expected_model"]
