import os
import shutil
import subprocess
import time
from dataclasses import replace as with_fields

import numpy as np
from distributed import Client, LocalCluster
from msgspec.structs import replace

from comsat.game.recording import write_recording
from tests.commands import COMSAT, comsat


def test_a_cluster_that_loses_a_worker_gives_the_same_model(samples, tmp_path):
    for number in range(48):
        game = samples[number % len(samples)]
        header = replace(game.header, map=replace(game.header.map, name=str(number)))
        write_recording(with_fields(game, header=header), tmp_path / "games" / f"{number}.npz")
    cache = tmp_path / "cache"
    environment = os.environ | {"COMSAT_CACHE_DIR": str(cache)}

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        command = [
            *COMSAT,
            "train",
            tmp_path / "games",
            "--out",
            tmp_path / "far.npz",
            "--scheduler",
            cluster.scheduler_address,
        ]
        with subprocess.Popen(command, env=environment) as training:
            while not (done := len(list(cache.glob("*/examples/[0-9a-f]*")))) and training.poll() is None:
                time.sleep(0.02)
            assert any(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
            cluster.workers[0].auto_restart = False
            cluster.workers[0].process.process._process.kill()
            assert 0 < done < 48
        assert training.returncode == 0

    shutil.rmtree(cache)
    comsat("train", tmp_path / "games", "--out", tmp_path / "near.npz", env=environment)
    far, near = np.load(tmp_path / "far.npz"), np.load(tmp_path / "near.npz")
    assert list(far) == list(near)
    assert all(np.array_equal(far[name], near[name]) for name in far)
