from comsat_bot import Bridge
from pybrood import BaseAI, game, run


class WatchingBot(BaseAI):
    def prepare(self):
        self.comsat = Bridge(on_sight=True)
        self.comsat.on_start(game)

    def frame(self):
        self.comsat.on_frame()  # first, before any command
        self.comsat.wait(5)  # lock step, for experiments; leave it out in a tournament
        advice = self.comsat.advice
        if advice and advice["frame"] == game.getFrameCount():
            print("Frame {}: {}".format(advice["frame"], advice["openings"][0]["name"]))
            if advice["rush"]["alarm"]:
                print("Rush: " + advice["rush"]["reason"])

    def finished(self):
        self.comsat.on_end()


run(WatchingBot)
