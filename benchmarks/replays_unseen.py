"""How well a folder of further replays is read: `python -m benchmarks.replays_unseen DATA FOLDER`.

Those that have a recording in DATA, and that the bundled trees were not fitted on, are scored against it.
"""

import sys
from collections import Counter
from pathlib import Path

from benchmarks.pages import markdown
from benchmarks.replays_accuracy import build_table, read, winner_rows
from comsat.errors import ComsatError
from comsat.training.replay_pairs import game_id, load_pairs


def fate(path: Path) -> str:
    try:
        game = read(path)
    except ComsatError as error:
        return f"refused: {error}"
    return game.unfit or f"1v1, winner by {game.outcome.basis}"


def main() -> None:
    data = Path(sys.argv[1])
    seen = {path.stem for path in data.glob("replays/*.rep")}
    found = {game_id(path): path for path in sorted(Path(sys.argv[2]).rglob("*.[rR][eE][pP]"))}
    paths = [path for id_, path in found.items() if id_ not in seen]
    print(f"{len(paths):,} replays")
    for name, count in Counter(map(fate, paths)).most_common():
        print(f"  {count:6,} {name}")
    people, bots = load_pairs(data, "recordings", paths), load_pairs(data, "bot-games", paths)
    print(markdown(["", "agree", "games"], winner_rows(people + bots)))
    for title, pairs in ("People", people), ("Bots", bots):
        if pairs:
            print(f"\n{title}\n{build_table([read(pair.path) for pair in pairs], pairs)}")


if __name__ == "__main__":
    main()
