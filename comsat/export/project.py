"""The folder that a C++ author adds to their project: the runtime as one header and one source file, and a model."""

import runpy
from pathlib import Path

from comsat.errors import FilePath
from comsat.export.model import write_export
from comsat.storage import atomic_write, check_replaceable

_IN_A_WHEEL, _IN_A_CHECKOUT = Path(__file__).parent / "bridge", Path(__file__).parents[2] / "bridge"


def write_project(model: bytes, folder: FilePath, compile_in: bool) -> list[Path]:
    """Returns the files. If a file of the user's has one of their names, none is written."""
    bridge = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CHECKOUT
    texts: dict[str, str] = runpy.run_path(str(bridge / "amalgamate.py"))["files"]()
    sources = {Path(folder, name): text for name, text in texts.items()}
    model_path = Path(folder, "comsat_model.cpp" if compile_in else "comsat.model")
    for path in sources:
        check_replaceable(path, "source file of Comsat's")
    write_export(model, model_path)
    for path, text in sources.items():
        with atomic_write(path) as file:
            file.write(text.encode())
    return [*sources, model_path]
