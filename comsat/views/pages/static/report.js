"use strict";
// A report opens at the moment in its address, or else at the fight that decided the game.

const OPENING_SECONDS = 360;
const report = pageData();
if (report.board) {
  const view = new GameView((frame) => link({ frame }));
  view.update(report);
  view.seek(linkedFrame() ?? report.opens_at ?? Math.min(OPENING_SECONDS / FRAME_SECONDS, report.frames.at(-1) * 0.7));
} else {
  drawCharts(report.scenes);
}
