"use strict";
// Draws the board of board.py. The map is dark in both themes, as the game's own is.

const GROUND = [[14, 17, 22], [92, 98, 106], [116, 122, 129], [142, 147, 153]];
const SIDES = { own: "#6cc4ff", enemy: "#ffab2e" };
const OUT_OF_SIGHT = 1;
const UNFINISHED = 2;
const SIGHT_CELL = 4; // tiles
const BATTLE_TILES = 13;
const NEAR_FRAMES = 120; // half the way from one moment to the next

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

function pictureOf(width, height, colourAt) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const image = new ImageData(width, height);
  for (let at = 0; at < width * height; at++) image.data.set(colourAt(at % width, Math.floor(at / width)), at * 4);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function unitsOf(packed, side, types) {
  const bytes = bytesOf(packed);
  return Array.from({ length: bytes.length / 4 }, (_, at) => {
    const [x, y, type, state] = bytes.subarray(at * 4, at * 4 + 4);
    return { x: (x + 0.5) / 256, y: (y + 0.5) / 256, state, side, label: "unknown unit", ...types[type] };
  });
}

class Board {
  constructor(board) {
    this.board = board;
    const heights = bytesOf(board.ground);
    this.ground = pictureOf(board.width, board.height, (x, y) => [...GROUND[heights[y * board.width + x]], 255]);
    this.resources = bytesOf(board.resources);
  }

  show(at) {
    const { types, moments, whole } = this.board;
    const moment = moments[at];
    const own = unitsOf(moment.own, "own", types);
    const battles = this.board.battles.filter(({ start, end }) => start - NEAR_FRAMES <= moment.frame && moment.frame <= end + NEAR_FRAMES);
    this.#draw("seen-map", [...own, ...unitsOf(moment.seen, "enemy", types)], battles, this.#fog(moment.sight));
    if (whole) this.#draw("true-map", [...own, ...unitsOf(moment.enemy, "enemy", types)], battles);
  }

  #fog(packed) {
    const { width, height } = this.board;
    const [bits, stride] = [bytesOf(packed), Math.ceil(width / SIGHT_CELL / 8)];
    const visible = (x, y) => bits[y * stride + (x >> 3)] & (128 >> (x & 7));
    const cells = [Math.ceil(width / SIGHT_CELL), Math.floor(height / SIGHT_CELL)];
    return pictureOf(...cells, (x, y) => [4, 6, 10, visible(x, y) ? 0 : 150]);
  }

  #draw(id, units, battles, fog) {
    const canvas = document.getElementById(id);
    const width = canvas.clientWidth;
    const height = (width * this.board.height) / this.board.width;
    Object.assign(canvas, { width: Math.ceil(width * devicePixelRatio), height: Math.ceil(height * devicePixelRatio) });
    const pen = canvas.getContext("2d");
    const tile = width / this.board.width;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.drawImage(this.ground, 0, 0, width, height);
    pen.fillStyle = "#c9d3d6";
    for (let at = 0; at < this.resources.length; at += 2) {
      const [x, y] = [(this.resources[at] / 256) * width, (this.resources[at + 1] / 256) * height];
      pen.fillRect(x - tile / 2, y - tile / 2, tile * 1.2, tile * 0.8);
    }
    if (fog) pen.drawImage(fog, 0, 0, width, height);
    for (const unit of units) drawUnit(pen, unit, unit.x * width, unit.y * height, tile);
    Object.assign(pen, { globalAlpha: 1, strokeStyle: "#fff", lineWidth: 1.5 });
    for (const { x, y } of battles) {
      pen.beginPath();
      pen.arc(x * tile, y * tile, BATTLE_TILES * tile, 0, 2 * Math.PI);
      pen.stroke();
    }
    canvas.onpointermove = canvas.onpointerdown = (event) => nameUnit(units, event.offsetX / width, event.offsetY / height);
  }
}

// The sides differ in shape as well as in colour.
function drawUnit(pen, unit, x, y, tile) {
  const radius = unit.building ? Math.max((unit.tiles * tile) / 2, 2) : Math.max(tile * 0.9, 2.2);
  pen.beginPath();
  if (unit.building) {
    pen.rect(x - radius, y - radius * 0.8, radius * 2, radius * 1.6);
  } else if (unit.side === "own") {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  } else {
    for (const [across, down] of [[0, -1.4], [1.3, 1], [-1.3, 1]]) pen.lineTo(x + across * radius, y + down * radius);
    pen.closePath();
  }
  const remembered = unit.state & OUT_OF_SIGHT;
  pen.globalAlpha = unit.state & UNFINISHED ? 0.65 : 1;
  pen.fillStyle = SIDES[unit.side];
  pen.strokeStyle = remembered ? SIDES[unit.side] : "#000";
  pen.lineWidth = remembered ? 0.9 : 0.6;
  if (!remembered) pen.fill();
  pen.stroke();
}

function nameUnit(units, x, y) {
  const distance = (unit) => Math.hypot(unit.x - x, unit.y - y);
  const [nearest] = units.filter((unit) => distance(unit) < 0.04).sort((one, other) => distance(one) - distance(other));
  if (!nearest) return;
  const notes = [nearest.state & UNFINISHED && "unfinished", nearest.state & OUT_OF_SIGHT && "where it was last seen"];
  const name = `${nearest.side === "own" ? "The player's" : "The enemy's"} ${nearest.label}`;
  document.getElementById("pointed").textContent = [name, ...notes.filter(Boolean)].join(", ");
}
