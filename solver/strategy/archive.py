"""A zip archive of JSON and `.npy` members, each checked before memory is taken for it."""

import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from abstractions import InputError
from solver.parallel.machine import INTERPRETER_BYTES, format_bytes, require_memory

MAGIC = b"PK\x03\x04"
HEADER = "header.json"
MAX_JSON_BYTES = 32_000_000


def write_archive(file: IO[bytes], members: dict[str, Any]) -> None:
    """Writes a zip archive in which arrays become `.npy` members, and anything else JSON."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            entry, array = zipfile.ZipInfo(name), isinstance(content, np.ndarray)
            # Doubles hardly shrink, and trying would take most of the time.
            if not (array and content.dtype.kind == "f"):
                entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=array) as member:
                if array:
                    npy.write_array(member, content, version=(1, 0), allow_pickle=False)
                else:
                    member.write(json.dumps(content, default=lambda number: number.tolist()).encode())


class Archive:
    """Reads members, and turns every kind of damage into an `InputError` that names the member."""

    def __init__(self, file: IO[bytes]) -> None:
        from abstractions.formats.general.numpy_files import DAMAGE  # which imports SciPy

        try:
            self._zip = zipfile.ZipFile(file)
        except DAMAGE:
            raise InputError(
                f"The file is cut short or damaged: its {file.seek(0, 2)} bytes do not end in a zip "
                "directory. Copy or save it again."
            ) from None
        self._taken = INTERPRETER_BYTES

    def __contains__(self, name: str) -> bool:
        return name in self._zip.namelist()

    def json(self, name: str) -> Any:
        with self._member(name) as (member, size):
            if size > MAX_JSON_BYTES:
                most = format_bytes(MAX_JSON_BYTES)
                raise InputError(f"{name} unpacks to {format_bytes(size)}, but may take at most {most}.")
            return json.loads(member.read(size))

    def array(self, name: str, dtype: type[np.generic], shape: tuple[int, ...]) -> NDArray[Any]:
        """The member `name`, which must hold exactly an array of this type and shape."""
        with self._member(name) as (member, size):
            if npy.read_magic(member) != (1, 0):
                raise InputError(f"{name} is not in version 1.0 of the .npy format.")
            found, _, kind = npy.read_array_header_1_0(member)
            if found != shape or kind.type != dtype:
                raise InputError(
                    f"{name} holds {kind} of shape {found}, but must hold {dtype.__name__} of shape {shape}."
                )
            held, needed = size - member.tell(), math.prod(shape) * kind.itemsize
            if held != needed:
                raise InputError(f"{name} has {held} bytes of data, but its shape {shape} takes {needed}.")
            self._taken += size
            require_memory(f"Loading {name}", self._taken + size, None, "Use a larger machine.")
            member.seek(0)
            return npy.read_array(member, allow_pickle=False).astype(dtype, copy=False)

    @contextmanager
    def _member(self, name: str) -> Iterator[tuple[IO[bytes], int]]:
        if name not in self:
            raise InputError(f"The archive has no member {name[:80]!r}. Copy or save it again.")
        entry = self._zip.getinfo(name)
        # zipfile unpacks the other methods without a bound on the size.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{name} is packed by an unusual method. Members must be stored or deflated.")
        from abstractions.formats.general.numpy_files import DAMAGE

        try:
            with self._zip.open(entry) as member:
                yield member, entry.file_size
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(f"{name} is damaged ({str(error)[:120]}). Copy or save it again.") from None
