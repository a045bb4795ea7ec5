"""The checks that the readers of JSON documents share."""

import json
from typing import IO, Any, TypeVar

from abstractions import InputError

T = TypeVar("T")

_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number"}


def parse(file: IO[str], **hooks: Any) -> Any:
    """`json.load`, but a failure is an `InputError` that gives the line, the column and the cause."""
    try:
        return json.load(file, **hooks)
    except json.JSONDecodeError as error:
        ended = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        cause = "The file is empty or cut short" if ended else f"This is not valid JSON ({error.msg})"
        raise InputError(f"line {error.lineno}, column {error.colno}: {cause}.") from None
    except RecursionError:
        raise InputError("This is not an exported strategy: it is nested too deeply.") from None


def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A hook for `parse` that refuses a repeated key, of which `json` would silently keep the last."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"An object has the field {key[:80]!r} twice. Keep one.")
        fields[key] = value
    return fields


def field(document: Any, key: str, kind: type[T]) -> T:
    """Returns `document[key]`, and refuses a value that is missing or not of the type `kind`."""
    if not isinstance(document, dict) or key not in document:
        raise InputError(f"Expected an object with the field {key!r}.")
    if type(document[key]) is not kind:
        raise InputError(f"The field {key!r} must be {_KINDS[kind]}, not {repr(document[key])[:40]}.")
    return document[key]


def require_version(document: Any, name: str, latest: int) -> int:
    """The version of a JSON document. Refuses another format, and a version that this release cannot read."""
    if not isinstance(document, dict) or document.get("format") != name:
        raise InputError(f'This is not a strategy that Saddle wrote: it lacks "format": "{name}".')
    found = str(document.get("version", "unknown")).removesuffix(".0")
    if found not in map(str, range(1, latest + 1)):
        known = "version 1" if latest == 1 else f"versions 1 to {latest}"
        raise InputError(
            f"The file's version is {found[:20]}, but this release reads {known}. "
            "If a later release wrote it, upgrade saddle-poker."
        )
    return int(found)
