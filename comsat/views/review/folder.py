"""The review's folder: `index.html`, and in `games` a page for each game and one copy of BokehJS."""

import re
from collections.abc import Collection
from pathlib import Path

from comsat.errors import ComsatError, naming
from comsat.review.ranking import Review
from comsat.storage import atomic_write, check_replaceable
from comsat.views.pages.render import bokeh_name, bokeh_script, render_page
from comsat.views.review.comparison import Told
from comsat.views.review.findings import Findings

_HEAD_BYTES = 1024
_PAGE_NAME = re.compile(r"[A-Za-z0-9-]+-[0-9a-f]{8}-[01]\.html")


class ReviewFolder:
    def __init__(self, path: str, stamp: str) -> None:
        self.path, self.stamp = Path(path), stamp
        self.index = self.path / "index.html"
        with naming(path):
            if self.path.exists() and not self.path.is_dir():
                raise ComsatError("it is a file: give --out a folder")
            # The user did not name this file, so it is not enough that it is a page.
            if self.index.exists() and b"data-frame-seconds" not in self.index.read_bytes()[:_HEAD_BYTES]:
                raise ComsatError("its index.html is not Comsat's, and would be overwritten: give --out another")

    def page_name(self, file: str, digest: str, player: int) -> str:
        """It stays the same from one review to the next, and is safe in a path and in a link."""
        stem = re.sub(r"[^A-Za-z0-9]+", "-", Path(file).stem)[:40].strip("-")
        return f"games/{stem or 'game'}-{digest[:8]}-{player}.html"

    def has(self, page: str) -> bool:
        """Whether that page is there, and up to date."""
        try:
            with (self.path / page).open("rb") as file:
                return self.stamp.encode() in file.read(_HEAD_BYTES)
        except OSError:
            return False

    def write(self, name: str, text: str) -> None:
        check_replaceable(self.path / name, "page")
        with atomic_write(self.path / name) as file:
            # A file's name need not be valid Unicode.
            file.write(text.encode(errors="replace"))

    def finish(self, review: Review, remarks: list[str], comparison: Told | None = None) -> None:
        if not (self.path / "games" / bokeh_name()).exists():
            self.write(f"games/{bokeh_name()}", bokeh_script())
        page = render_page(
            "review.html",
            [],
            None,
            None,
            review=review,
            findings=Findings(review),
            remarks=remarks,
            comparison=comparison,
        )
        self.write(self.index.name, page)

    def keep_only(self, pages: Collection[str]) -> None:
        """Remove the pages of games that are gone. A page that the user has renamed, or any other file, stays."""
        for path in (self.path / "games").iterdir():
            if _PAGE_NAME.fullmatch(path.name) and f"games/{path.name}" not in pages:
                with naming(path):
                    if b'<meta name="review"' in path.read_bytes()[:_HEAD_BYTES]:
                        path.unlink()
