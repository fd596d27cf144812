from comsat.agent.scout import _proxy_ground
from tests.games import Stage, beside, reports_of


def scouts(stage):
    return {report.frame: report.response.scout for report in reports_of(stage.recording())}


def test_the_enemy_is_found_first():
    stage = Stage("Zerg", 2400)
    starts = {start.centre for start in stage.atlas.starts} - {stage.home}
    assert len(starts) > 1
    assert all(scout.place == "start" and (scout.x, scout.y) in starts for scout in scouts(stage).values())


def test_a_look_settles_a_question_until_it_is_stale():
    stage = Stage("Protoss", 9600)
    for name, frame in ("Pylon", 1200), ("Gateway", 1800), ("Assimilator", 2300), ("Cybernetics_Core", 2900):
        stage.make(name, frame, beside(stage.enemy_home), seen=3600)
    advised = scouts(stage.scout(3600))
    assert advised[3600] is None or advised[3600].place != "proxy"
    later = [scout for frame, scout in advised.items() if frame >= 5040]
    assert {scout.place for scout in later} <= {"main", "natural"}
    assert all("?" in scout.question for scout in later)
    assert all((scout.x, scout.y) == stage.natural for scout in later if scout.place == "natural")


def test_an_empty_main_sends_the_scout_to_the_proxy_ground():
    stage = Stage("Protoss", 2880)
    game = stage.scout(2400).recording()
    home, enemy = (stage.atlas.start_at(place) for place in (stage.home, stage.enemy_home))
    cells = game.rows.vision["cells"]
    cells[:] = 0
    for cell in [*enemy.main_cells.tolist(), stage.atlas.cell_of(*enemy.natural)]:
        row, column = divmod(cell, stage.atlas.vision_shape[1])
        cells[0, row, column >> 3] |= 128 >> (column & 7)
    report = reports_of(game)[10]
    assert report.response.scout.place == "proxy", report.facts
    assert (report.response.scout.x, report.response.scout.y) in _proxy_ground(stage.atlas, home)


def test_late_in_real_games_it_asks_after_bases_and_never_in_the_full_view(sample):
    advised = [report.response.scout for report in reports_of(sample)]
    assert "third" in {scout.place for scout in advised if scout}
    assert not any(report.response.scout for report in reports_of(sample, view="full"))
