"use strict";
// Asks the server for the list of games, and for one game whenever it has moved on.

const POLL_MILLISECONDS = 1000;
const RESULT_MILLISECONDS = 8000;
const picker = byId("games");
let shown = null; // the game on the page: its key, revision, state and view, and until when its result stays
let asking = false;

async function ask(path) {
  const response = await fetch(path);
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
  // The address holds the game that was picked, so that a reload keeps it.
  if (linked("game") && !games.some((game) => game.key === linked("game"))) link({ game: null, frame: null });
  if (picker.value !== (linked("game") ?? "")) picker.value = linked("game") ?? "";
}

// Left to itself, it stays with a game until the result has been on show, or the bot falls silent.
function choose(games) {
  const picked = games.find((game) => game.key === picker.value);
  const current = games.find((game) => game.key === shown?.key);
  const resultDue = current?.state === "over" && (shown.state !== "over" || Date.now() < shown.heldUntil);
  if (picked || current?.state === "playing" || resultDue) return picked ?? current;
  const lastHeard = games.reduce((last, game) => (game.heard < last.heard ? last : game), games[0]);
  return games.findLast((game) => game.state === "playing") ?? lastHeard;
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
  const { html, data } = await ask(`games/${key}`);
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
    shown = { key, view: new GameView(), heldUntil: 0 };
    if (!first) link({ frame: null });
  }
  byId("waiting").hidden = true;
  Object.assign(shown, { revision, state });
  shown.view.update(data);
  if (first && linked("game") && linkedFrame() !== null) shown.view.seek(linkedFrame());
}

// Only the server's list knows whether a game that has not ended is still going on.
function showState(game, absent) {
  if (!shown || shown.state === "over") return;
  const text = !game ? absent : game.state === "silent" ? "No word from the bot" : "In progress";
  byId("result").firstElementChild.textContent = text;
}

function showStatus(text) {
  if (byId("status").textContent !== text) byId("status").textContent = text;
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
    showStatus(`${having("playing").length} in progress${silent ? `, ${silent} silent` : ""}`);
    byId("ended").textContent = ended ? `Last to end: ${ended.title}` : "";
    const game = choose(games);
    if (game && (game.key !== shown?.key || game.revision !== shown.revision)) await showGame(game);
    showState(game, "Cut off: the server no longer has this game");
  } catch (error) {
    showStatus(error instanceof TypeError ? "The server does not answer. Trying again…" : error.message);
    if (error instanceof TypeError) showState(null, "Cut off: the server does not answer");
  } finally {
    asking = false;
  }
}

picker.addEventListener("change", () => {
  link({ game: picker.value || null, frame: null });
  refresh();
});
setInterval(refresh, POLL_MILLISECONDS);
refresh();
