"""Templates, scripts and data as one file."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import jinja2
import msgspec
from markupsafe import Markup

from comsat import __version__
from comsat.game.clock import FRAME_SECONDS, clock
from comsat.review.post_mortem import killers_of
from comsat.views import verdicts
from comsat.views.wording import THIN_GAMES, capital, counted, fact_name, label_of, listed, plural, race_name, when

_BOKEH_FILES = "bokeh.min.js", "bokeh-api.min.js"

# Where a page finds BokehJS: in itself, or in a file named by `bokeh_name`. A page with no charts needs none.
Charts = Literal["inside", "beside"] | None


def render_part(template: str, **context: Any) -> str:
    return _templates().get_template(template).render(context)


def render_page(
    template: str, scripts: Sequence[str], data: object, charts: Charts = "inside", live: bool = False, **context: Any
) -> str:
    """`data` is for the scripts. The browser may run no others, and fetch nothing unless the page is `live`."""
    code = [bokeh_script()] * (charts == "inside") + [*map(_static, ["charts.js"] * bool(charts) + [*scripts])]
    allowed = [f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'" for text in code]
    # To some browsers, no two files have the same origin.
    sources = " ".join(allowed + ["'self'", "file:"] * (charts == "beside")) or "'none'"
    policy = f"default-src 'none'; script-src {sources}; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
    return render_part(
        template,
        policy=policy + ("; connect-src 'self'" if live else ""),
        live=live,
        style=Markup(_static("page.css")),
        beside=bokeh_name() if charts == "beside" else None,
        scripts=[Markup(text) for text in code],
        # A name that holds "</script>" must not end the element.
        data=Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c")),
        **context,
    )


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("comsat.views.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"clock": clock, "when": when, "capital": capital, "percent": "{:.0%}".format}
    environment.filters |= {
        "label": label_of,
        "fact": fact_name,
        "plural": plural,
        "race": race_name,
        "listed": listed,
        "number": "{:,}".format,
    }
    environment.globals |= {"version": __version__, "frame_seconds": FRAME_SECONDS, "count": counted}
    environment.globals |= {"thin": THIN_GAMES, "verdicts": verdicts, "killers_of": killers_of}
    return environment


@cache
def _static(name: str) -> str:
    return (files("comsat.views.pages") / "static" / name).read_text("utf-8")


@cache
def bokeh_name() -> str:
    return f"bokeh-{distribution('bokeh').version}.js"


@cache
def bokeh_script() -> str:
    """Found without importing Bokeh, which is slow and of which only the JavaScript is used."""
    folder = Path(str(distribution("bokeh").locate_file("bokeh/server/static/js")))
    return "\n;".join((folder / name).read_text("utf-8") for name in _BOKEH_FILES)
