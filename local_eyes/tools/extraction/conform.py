"""From the model's reply, where anything may be null, to data under the caller's own schema."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from jsonschema import ValidationError
from jsonschema.protocols import Validator

JsonPath = tuple[str | int, ...]

MAX_LISTED_FAULTS = 10
# Keywords that fail because the document has too little, which no retry should be asked to correct.
_ABSENCE = ("required", "dependentRequired", "minItems", "minProperties", "contains", "minContains")


@dataclass(frozen=True)
class Conformed:
    data: Any
    missing: list[str]
    """Pointers to what the schema requires and the model did not find."""


def conform(reply: Any, validator: Validator) -> Conformed:
    """Drop the nulls that the schema does not allow. Raises `ValueError` for a value that breaks it."""
    holder = [_without_blanks(copy.deepcopy(reply))]
    tried_null: set[JsonPath] = set()
    while True:
        errors = list(_causes(validator.iter_errors(holder[0])))
        # Deepest and last first, so that no change moves the place of another.
        errors.sort(key=lambda error: [(isinstance(step, str), step) for step in error.absolute_path], reverse=True)
        if not sum(_repair(holder, error, tried_null) for error in errors):
            break
    if faults := [error for error in errors if not _is_absence(error)]:
        listed = (f"{pointer(error.absolute_path) or 'reply'}: {error.message[:200]}" for error in faults)
        raise ValueError("; ".join(list(listed)[:MAX_LISTED_FAULTS]))
    missing = [pointer(path) for error in reversed(errors) for path in _absent(error)]
    return Conformed(holder[0], list(dict.fromkeys(missing)))


def pointer(path: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)


def leaves(value: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, Any]]:
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(child, (*path, step))
    else:
        yield path, value


def _without_blanks(value: Any) -> Any:
    """An empty string is how many models say that there is nothing."""
    if isinstance(value, dict):
        return {name: _without_blanks(child) for name, child in value.items()}
    if isinstance(value, list):
        return [_without_blanks(child) for child in value]
    return None if isinstance(value, str) and not value.strip() else value


def _causes(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    """For a failed choice, the errors of the alternative that the value comes nearest to."""
    for error in errors:
        if not error.context or error.instance is None:
            yield error
            continue
        branches: dict[str | int, list[ValidationError]] = defaultdict(list)
        for inner in error.context:
            branches[inner.relative_schema_path[0]].extend(_causes([inner]))
        yield from min(branches.values(), key=lambda found: (sum(not _is_absence(e) for e in found), len(found)))


def _is_absence(error: ValidationError) -> bool:
    return error.instance is None or error.validator in _ABSENCE


def _absent(error: ValidationError) -> list[JsonPath]:
    path = tuple(error.absolute_path)
    if error.validator == "required" and isinstance(error.validator_value, list) and isinstance(error.instance, dict):
        return [(*path, name) for name in error.validator_value if name not in error.instance]
    return [path]


def _repair(holder: list[Any], error: ValidationError, tried_null: set[JsonPath]) -> bool:
    """Whether it changed the data. An absent value is tried as null, and then left out."""
    path: JsonPath = (0, *error.absolute_path)
    parent: Any = holder
    try:
        for step in path[:-1]:
            parent = parent[step]
        if parent[path[-1]] is not error.instance or not _is_absence(error):
            return False
    except (LookupError, TypeError):
        return False  # repaired for an earlier error
    if len(path) > 1 and error.instance is None:
        tried_null.add(path[1:])
        del parent[path[-1]]
        return True
    if untried := [place for place in _absent(error) if error.validator == "required" and place not in tried_null]:
        tried_null.update(untried)
        parent[path[-1]].update(dict.fromkeys(place[-1] for place in untried))
        return True
    if len(path) > 1 and all(value is None for _, value in leaves(error.instance)):
        parent[path[-1]] = None  # an object of nothing but nulls is itself absent
        return True
    return False
