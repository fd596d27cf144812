"""A Python bot for tests to steer, like bridge/tests/scripted_bot.cpp. Its argument names the binding."""

import json
import sys
import time

import binding
import comsat_bot


class ScriptedBot:
    def __init__(self, options):
        self.bridge, self.reports, self.noted = comsat_bot.Bridge(**options), [], None

    def start(self, script):
        self.game, self.frame = binding.Game(script, sys.argv[1]), -1
        self.bridge.on_start(self.game)

    def play(self, until, every, milliseconds):
        costs = []
        if until == self.frame:
            self.bridge.on_frame()  # as in a paused game
        while self.frame < until:
            self.frame += 1
            self.game.advance_to(self.frame)
            began = time.perf_counter()
            if self.frame % every == 0:
                self.bridge.on_frame()
            costs.append((time.perf_counter() - began) * 1e6)
            if milliseconds:
                self.wait(milliseconds)
            self.note_advice()
        return costs

    def wait(self, milliseconds):
        return self.bridge.wait(milliseconds / 1000)

    def build(self, name):
        return self.bridge.set_build(name)

    def resign(self):
        self.bridge.resign()

    def end(self, won, milliseconds):
        if self.game.self():
            self.game.self().data["victorious"] = won
        self.bridge.on_frame()  # BWAPI repeats the last frame, and pybrood has no other word of the result
        self.bridge.on_end(seconds=milliseconds / 1000)

    def note_advice(self):
        if self.bridge.advice and self.bridge.advice is not self.noted:
            self.noted = self.bridge.advice
            self.reports.append(self.noted)

    def obey(self, command):
        result = getattr(self, command.pop("do"))(**command)
        self.note_advice()
        reports, self.reports = self.reports, []
        return {"result": result, "reports": reports, "response": self.bridge.response, "problem": self.bridge.problem}


if __name__ == "__main__":
    sys.modules[sys.argv[1]] = binding
    bot = ScriptedBot(json.loads(sys.stdin.readline()))
    for line in sys.stdin:
        print(json.dumps(bot.obey(json.loads(line))), flush=True)
