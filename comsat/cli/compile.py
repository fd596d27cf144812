import os
from typing import Annotated

import typer

from comsat.cli.common import tell


def compile_(
    folder: Annotated[
        str | None, typer.Argument(help="To ship beside a bot. By default, where this install looks by itself.")
    ] = None,
    full_view: Annotated[bool, typer.Option("--full-view", help="Compile the simulator too.")] = False,
) -> None:
    """Compile ahead all that a live game needs, so that the server starts at once."""
    if folder:
        # numba reads these as it is imported. The folder may go to a machine with another processor.
        os.environ.update(COMSAT_KERNEL_DIR=folder, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    from comsat.agent.agent import warm_up
    from comsat.combat.score import warm_up as warm_up_simulator
    from comsat.kernels import writable_kernel_folder
    from comsat.models.model import load_model

    target = writable_kernel_folder()
    warm_up(load_model())
    if full_view:
        warm_up_simulator()
    tell(f"Compiled into {target}." + (" To use it, set COMSAT_KERNEL_DIR to that folder." if folder else ""))
