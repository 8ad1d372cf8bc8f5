"""Finds the errors and warnings that a page reports."""

from local_eyes.engines.checks.errors.fields import tie_to_fields
from local_eyes.engines.checks.errors.finding import find_messages, is_banner

__all__ = ["find_messages", "is_banner", "tie_to_fields"]
