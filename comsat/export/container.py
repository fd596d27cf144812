"""The exported file: a header, a JSON tree, and the arrays that the tree points to. `docs/formats.md` defines it."""

import struct
import zlib
from collections.abc import Iterable
from typing import Any

import msgspec
import numpy as np

from comsat.storage import EXPORT_MAGIC, EXPORT_NOTICE, Array

EXPORT_VERSION = 2
_WORDS_A_LINE = 6


def lines(texts: Iterable[str]) -> str:
    """Many texts as one, which is quicker to read."""
    return "".join(text.replace("\n", " ") + "\n" for text in texts)


def ragged(rows: Iterable[Iterable[int]]) -> Array:
    """Lists of indices, as rows that are filled up with -1."""
    lists = [list(row) for row in rows]
    width = max([1, *map(len, lists)])
    return np.array([row + [-1] * (width - len(row)) for row in lists], int).reshape(-1, width)


def pack(tree: dict[str, Any]) -> bytes:
    """An array has one row, or else one for each index of its first axis. Equal ones are stored once."""
    arrays = bytearray()
    offsets: dict[bytes, int] = {}

    def store(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        array = value if value.dtype.kind == "f" else value.astype(_narrowest(value))
        content = array.astype(array.dtype.newbyteorder("<")).tobytes()
        if content not in offsets:
            offsets[content] = len(arrays)
            arrays.extend(content)
        shape = (len(array), int(np.prod(array.shape[1:]))) if array.ndim > 1 else (1, array.size)
        return array.dtype.str[1:], *shape, offsets[content]

    text = msgspec.json.encode(tree, enc_hook=store)
    return seal(text, bytes(arrays))


def seal(text: bytes, arrays: bytes, version: int = EXPORT_VERSION) -> bytes:
    return EXPORT_MAGIC + struct.pack("<4I", version, zlib.crc32(text + arrays), len(text), len(arrays)) + text + arrays


def as_source(content: bytes) -> bytes:
    """As words and not as a string, since MSVC takes no string of over 64 KiB."""
    words = [f"{word:#x}" for word in np.frombuffer(content + bytes(-len(content) % 8), "<u8").tolist()]
    body = "\n".join(",".join(words[at : at + _WORDS_A_LINE]) + "," for at in range(0, len(words), _WORDS_A_LINE))
    source = f"""
#include <string_view>

namespace comsat {{

std::string_view exportedModel();

static const unsigned long long kExportedModel[] = {{
{body}
}};

std::string_view exportedModel() {{ return {{reinterpret_cast<const char*>(kExportedModel), {len(content)}}}; }}

}}  // namespace comsat
"""
    return EXPORT_NOTICE + source.encode()


def _narrowest(array: Array) -> type[np.integer]:
    largest = int(np.abs(array.astype(np.int64)).max(initial=0))
    return next(kind for kind in (np.int8, np.int16, np.int32) if largest <= np.iinfo(kind).max)
