"""Names as the game stores them."""

# Before Remastered a name is in its author's code page, which no file gives. A map's may differ from its players'.
_OLD_ENCODINGS = "cp949", "cp1252", "utf-8"
_COLOUR_CODES = bytes([*range(0x20), 0x7F])


def plain_name(stored: bytes, encoding: str | None = None) -> str:
    """The name without its colour codes. It may have been cut in the middle of a character."""
    name = stored.partition(b"\0")[0].translate(None, _COLOUR_CODES)
    if encoding is None and not name.isascii():
        import chardet  # slow to load, and seldom needed

        encoding = chardet.detect(name, include_encodings=_OLD_ENCODINGS, no_match_encoding="cp949")["encoding"]
    return name.decode(encoding or "cp949", errors="replace").strip()
