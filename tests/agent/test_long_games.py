"""Games far longer than most that the model learned from."""

import numpy as np
import pytest
from msgspec.structs import replace

from comsat.arrays import sigmoid
from comsat.game.clock import REPORT_FRAMES, minutes_to_frames
from comsat.game.recording import Recording, read_recording
from comsat.game.rows import GONE, SAMPLE_FRAMES, SEEN, of_player
from comsat.training.examples import examples_of_recording
from tests.games import SAMPLE_FOLDER

START = 60 * REPORT_FRAMES
HOUR = minutes_to_frames(60)


def mined_out(recording, start):
    """The game up to `start`, and then an hour in which nobody mines, or sees anything of the other."""
    rows = next(recording.rows.split([start]))
    _, latest = np.unique(rows.sightings["unit"][::-1], return_index=True)
    last_seen = rows.sightings[::-1][latest]
    hidden = last_seen[last_seen["flags"] & (SEEN | GONE) == SEEN]
    hidden["frame"] = start + 1
    hidden["flags"] -= SEEN
    frames = np.arange(start + SAMPLE_FRAMES, start + HOUR, SAMPLE_FRAMES)
    idle = np.tile(np.concatenate([of_player(rows.economy, player)[-1:] for player in (0, 1)]), len(frames))
    idle["frame"] = frames.repeat(2)
    rows = rows._replace(
        sightings=np.concatenate([rows.sightings, hidden]), economy=np.concatenate([rows.economy, idle])
    )
    players = tuple(replace(player, left=None, defeated=None) for player in recording.header.players)
    header = replace(recording.header, frames=start + HOUR, players=players)
    return examples_of_recording(Recording(header, recording.terrain, rows), "0" * 8, with_skill=False)


@pytest.fixture(scope="module", params=["0a9cec5315", "3f9e322908", "9dbfc15cb8"])
def game(request):
    return mined_out(read_recording(SAMPLE_FOLDER / f"{request.param}.npz"), START)


def test_what_was_seen_fades(game):
    states = game.states(0).take(slice(START // REPORT_FRAMES, None))
    for name in "army_value", "workers":
        seen, faded = states.column(f"seen_{name}"), states.column(f"faded_{name}")
        assert seen[-1] == seen[0] >= faded[0] > faded[1] > faded[7200 // REPORT_FRAMES + 1] == 0


def test_a_stalemate_is_not_lost_for_both(game, model):
    chances = np.array([sigmoid(model.fog_win.log_odds(game.states(player))) for player in (0, 1)])
    assert chances[:, minutes_to_frames(25) // REPORT_FRAMES :] == pytest.approx(0.5, abs=0.1)
