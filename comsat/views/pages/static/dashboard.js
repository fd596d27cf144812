"use strict";
// Asks the server for the list of games, and for one game whenever it has moved on.

const POLL_MILLISECONDS = 1000;
const RESULT_MILLISECONDS = 8000;
const PATIENCE_MILLISECONDS = 5000;
const DRAWING_MILLISECONDS = 30000; // a long game that nobody has looked at yet takes a while
const READING_PIXELS = 120;
const picker = byId("games");
let shown = null; // the game on the page: its key, revision, state and view, until when its result stays, and until when it is news
let touched = -Infinity; // when the reader last pressed or scrolled anything
let onward = null; // what the button beside the game's state does
let asking = false;

async function ask(path, patience = PATIENCE_MILLISECONDS) {
  const response = await fetch(path, { signal: AbortSignal.timeout(patience) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function listGames(games) {
  const options = new Map([...picker.options].slice(1).map((option) => [option.value, option]));
  for (const game of games) {
    const option = options.get(game.key) ?? picker.appendChild(new Option("", game.key));
    if (option.textContent !== game.title) option.textContent = game.title;
    options.delete(game.key);
  }
  options.forEach((option) => option.remove());
  // The address holds the game that was picked as `game`, and one that is looked back at as `of`, for a reload.
  for (const name of ["game", "of"]) {
    if (linked(name) && !games.some((game) => game.key === linked(name))) link({ [name]: null, frame: null });
  }
  if (picker.value !== (linked("game") ?? "")) picker.value = linked("game") ?? "";
}

// Left to itself, it stays with a game until the result has been on show, or the bot falls silent.
function follow(games, current) {
  const resultDue = current?.state === "over" && (shown.state !== "over" || Date.now() < shown.heldUntil);
  if (current?.state === "playing" || resultDue) return current;
  const lastHeard = games.reduce((last, game) => (game.heard < last.heard ? last : game), games[0]);
  return games.findLast((game) => game.state === "playing") ?? lastHeard;
}

function isBeingRead() {
  if (!shown || shown.released) return false;
  const justTouched = Date.now() < touched + RESULT_MILLISECONDS;
  return !shown.view.atEnd || scrollY > READING_PIXELS || !getSelection().isCollapsed || justTouched;
}

// The game to show, and the one that it would go on to if this one were not being read.
function choose(games) {
  const find = (key) => games.find((game) => game.key === key);
  const current = find(shown?.key);
  const kept = find(picker.value) ?? (shown ? null : find(linked("of")));
  if (kept) return { game: kept };
  const next = follow(games, current);
  return next !== current && isBeingRead() ? { game: current, next } : { game: next };
}

// At the end of the slider the address holds no moment, so that a reload goes on with the game.
function moved(frame) {
  const back = !shown.view.atEnd;
  link({ frame: back ? frame : null, of: back && !linked("game") ? shown.key : null });
  showOnward(shown.next);
}

// Nodes are changed in place, so the keyboard's focus, the scrolling and what the reader has unfolded all stay.
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) return old.replaceWith(fresh);
  if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  if (old.nodeType !== Node.ELEMENT_NODE) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    fresh.hasAttribute(name) ? old.setAttribute(name, fresh.getAttribute(name)) : old.removeAttribute(name);
  }
  const focused = [...old.childNodes].find((child) => child.contains(document.activeElement));
  const children = [...fresh.childNodes];
  // What has the focus is paired with its like, wherever that now stands.
  const like = focused && children.findIndex((child) => sameThing(child, focused));
  if (like >= 0) {
    while ([...old.childNodes].indexOf(focused) > like) focused.previousSibling.remove();
    while ([...old.childNodes].indexOf(focused) < like) focused.before("");
  }
  [...old.childNodes].forEach((child, at) => (at < children.length ? patch(child, children[at]) : child.remove()));
  old.append(...children.slice(old.childNodes.length));
}

function sameThing(fresh, old) {
  const { key, frame } = document.activeElement.closest("[data-key], [data-frame]")?.dataset ?? {};
  const selector = key ? `[data-key="${key}"]` : `[data-frame="${frame}"]`;
  return fresh.nodeName === old.nodeName && (fresh.matches(selector) || fresh.querySelector(selector) !== null);
}

async function showGame({ key, revision, state }) {
  const { html, data } = await ask(`games/${key}`, DRAWING_MILLISECONDS);
  const fresh = element("template", { innerHTML: html }).content;
  const first = shown === null;
  if (key === shown?.key) {
    for (const part of fresh.querySelectorAll("[data-part]")) {
      patch(document.querySelector(`[data-part="${part.dataset.part}"]`), part);
    }
    if (state === "over" && shown.state !== "over") shown.heldUntil = Date.now() + RESULT_MILLISECONDS;
  } else {
    shown?.view.close();
    byId("game").replaceChildren(fresh);
    const news = !first && !picker.value;
    shown = { key, view: new GameView(moved), heldUntil: 0, newsUntil: news ? Date.now() + RESULT_MILLISECONDS : 0 };
    byId("onward").addEventListener("click", () => onward());
    if (!first) link({ frame: null, of: null });
    if (news) scrollTo(0, 0);
  }
  byId("waiting").hidden = true;
  Object.assign(shown, { revision, state });
  shown.view.update(data);
  if (first && (linked("game") ?? linked("of")) === key && linkedFrame() !== null) shown.view.go(linkedFrame());
}

// Only the server's list knows whether a game that has not ended is still going on.
function showState(game, absent) {
  if (!shown) return;
  const state = shown.state === "over" ? "over" : (game?.state ?? "cut off");
  const texts = { playing: "In progress", silent: "No word from the bot", "cut off": absent };
  if (state !== "over") setText(byId("result").firstElementChild, texts[state]);
  byId("game").dataset.state = state;
  setText(byId("news"), Date.now() < shown.newsUntil ? "New game" : "");
}

function showOnward(next) {
  if (!shown) return;
  const toNext = () => Object.assign(shown, { released: true }) && refresh();
  const toEnd = () => shown.view.go(shown.view.data.frames.at(-1));
  shown.next = next;
  onward = next ? toNext : toEnd;
  byId("onward").hidden = !next && (shown.view.atEnd || shown.state === "over");
  setText(byId("onward"), next ? "Go to the newer game" : "Back to now");
}

// Only if it differs, or a screen reader would say it again every second.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

async function refresh() {
  if (asking || document.hidden) return;
  asking = true;
  try {
    const games = await ask("games");
    listGames(games);
    const having = (state) => games.filter((each) => each.state === state);
    const [ended] = having("over").sort((one, other) => other.heard - one.heard);
    const silent = having("silent").length;
    setText(byId("status"), `${having("playing").length} in progress${silent ? `, ${silent} silent` : ""}`);
    byId("ended").textContent = ended ? `Last to end: ${ended.title}` : "";
    const { game, next } = choose(games);
    if (game && (game.key !== shown?.key || game.revision !== shown.revision)) await showGame(game);
    showState(game, "Cut off: the server no longer has this game");
    showOnward(next);
  } catch (error) {
    const unanswered = ["TypeError", "TimeoutError", "AbortError"].includes(error.name);
    setText(byId("status"), unanswered ? "The server does not answer. Trying again…" : error.message);
    if (unanswered) showState(null, "Cut off: the server does not answer");
  } finally {
    asking = false;
  }
}

picker.addEventListener("change", () => {
  link({ game: picker.value || null, frame: null, of: null });
  if (shown && !picker.value) shown.released = true;
  shown?.view.seek(shown.view.data.frames.at(-1));
  refresh();
});
for (const type of ["pointerdown", "keydown", "wheel"]) {
  const touch = () => {
    touched = Date.now();
    if (shown) shown.released = false;
  };
  byId("game").addEventListener(type, touch, { passive: true });
}
setInterval(refresh, POLL_MILLISECONDS);
refresh();
