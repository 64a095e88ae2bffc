// The strip above the scene between games: the ways in, and who is in the waiting room.

import { element, redraw } from "./dom.js";

const APPLAUSE_MS = 12000; // the winner has the whole screen for this long
const ways = document.getElementById("ways");
let latest = null;
let applause = null;

export function showWays(view) {
  if (!ways) return;
  if (view.winners.length && latest?.game === view.game && !latest.winners.length) {
    clearTimeout(applause);
    applause = setTimeout(() => {
      applause = null;
      showWays(latest);
    }, APPLAUSE_MS);
  }
  latest = view;
  const { way } = ways.dataset;
  if (way && (way === "screen") !== (view.entry === "readers")) location.reload(); // The host chose the other.
  const waiting = view.room.some((place) => place.phone && !place.playing);
  const idle = view.phase === "lobby" || (view.phase === "finished" && applause === null);
  ways.hidden = !idle && (view.hosted || !waiting || view.phase === "finished");
  redraw(document.getElementById("room-names"), view.room, () =>
    view.room.map(({ seat, name }) => element("li", "", element("b", "", String(seat)), element("bdi", "", name))),
  );
}

document.querySelector("#way-screen[aria-current]")?.addEventListener("click", (event) => {
  event.preventDefault();
  document.querySelector("#sit input").focus();
});
