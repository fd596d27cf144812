"use strict";
// Keeps the map, the advice, the army's table and the charts' cursors at the slider's time.

const PLAY_MILLISECONDS = 333; // any faster, and Safari refuses to keep the address in step
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The address holds the moment on show, as in "#frame=4320", so that it can be linked to.
const linked = (name) => new URLSearchParams(location.hash.slice(1)).get(name);
const linkedFrame = () => (/^\d+$/.test(linked("frame")) ? Number(linked("frame")) : null);

function link(changes) {
  const parts = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) value === null ? parts.delete(name) : parts.set(name, value);
  history.replaceState(null, "", `#${parts}`);
}

class GameView {
  #player = null;
  #listening = new AbortController();
  #moved;

  // `moved` is told the frame whenever the reader, or Play, has gone to another.
  constructor(moved) {
    const { signal } = this.#listening;
    this.#moved = moved;
    this.slider = byId("slider");
    this.slider.addEventListener("input", () => this.#show());
    byId("play").addEventListener("click", () => this.#play(this.#player === null));
    addEventListener("resize", () => this.#show(), { signal });
    this.slider.addEventListener("change", () => this.go(this.data.frames[this.slider.valueAsNumber]));
    addEventListener("hashchange", () => linkedFrame() !== null && this.seek(linkedFrame()), { signal });
    document.addEventListener("seek", (event) => this.go(event.detail), { signal });
    document.addEventListener("click", (event) => {
      const moment = event.target.closest("[data-frame]");
      if (!moment || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.go(Number(moment.dataset.frame));
      document.querySelector(".maps").scrollIntoView({ block: "nearest" });
    }, { signal });
  }

  get atEnd() {
    return this.slider.value === this.slider.max;
  }

  // A slider at the end stays at the end as the game grows.
  update(data) {
    const following = this.atEnd;
    this.data = data;
    this.board = new Board(data.board);
    this.slider.max = data.frames.length - 1;
    if (following) this.slider.value = this.slider.max;
    drawCharts(data.scenes);
    this.#show();
  }

  seek(frame) {
    const distances = this.data.frames.map((each) => Math.abs(each - frame));
    this.slider.value = distances.indexOf(Math.min(...distances));
    this.#show();
  }

  close() {
    this.#play(false);
    this.#listening.abort();
  }

  go(frame) {
    this.seek(frame);
    this.#moved(Math.max(Math.round(frame), 0));
  }

  #play(on) {
    const { slider } = this;
    clearInterval(this.#player);
    this.#player = null;
    byId("play").textContent = on ? "Pause" : "Play";
    if (!on) return;
    if (this.atEnd) this.go(0);
    this.#player = setInterval(() => {
      slider.stepUp();
      this.go(this.data.frames[slider.valueAsNumber]);
      if (this.atEnd) this.#play(false);
    }, PLAY_MILLISECONDS);
  }

  #show() {
    const { frames, advice } = this.data;
    const at = this.slider.valueAsNumber;
    byId("now").replaceChildren(element("b", {}, clock(frames[at])), ` frame ${frames[at]}`);
    this.slider.ariaValueText = byId("now").textContent;
    // A report on a sighting may be later than the last moment that is drawn.
    this.#showAdvice(advice.findLast((each) => this.atEnd || each.frame <= frames[at]));
    this.#showArmy(Math.min(at, this.data.reports - 1)); // the game's last frame has no report of its own
    this.board.show(at);
    charts.forEach((chart) => chart.moveCursor(frames[at]));
  }

  #showAdvice({ frame, gauges, lines }) {
    const gauge = ([name, figure, note, urgent]) =>
      element("div", { className: urgent ? "urgent" : "" }, element("dt", {}, name), element("dd", {}, element("b", {}, figure), ` ${note}`));
    byId("advice-time").textContent = clock(frame);
    byId("gauges").replaceChildren(...gauges.map(gauge));
    byId("advice").replaceChildren(...lines.flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]));
  }

  #showArmy(report) {
    const { army, frames } = this.data;
    const most = Math.max(1, ...army.flatMap((type) => [type.estimated[report], type.true?.[report] ?? 0]));
    const share = (count) => `${(count / most) * 100}%`;
    const rows = army.map((type) => {
      const [estimated, truth] = [type.estimated[report], type.true?.[report]];
      const track = element("div", { className: "track" }, element("i", { className: "fill", style: `width: ${share(estimated)}` }));
      if (truth) track.append(element("i", { className: "key diamond enemy", style: `left: ${share(truth)}` }));
      const cells = [type.label, track, estimated.toFixed(1), truth ?? ""].map((content) => element("td", {}, content));
      return element("tr", { className: estimated >= 0.5 || truth ? "" : "hint" }, ...cells);
    });
    byId("army-time").textContent = `${clock(frames[report])} (frame ${frames[report]})`;
    byId("army").replaceChildren(...rows);
  }
}
