// The host's side of the waiting room: letting a phone into the game, and freeing a seat.

import { post } from "../api.js";
import { t } from "../words.js";
import { byId, element, onPress } from "./dom.js";
import { showProblem } from "./table.js";

const TYPING_MS = 300;
let typing = null;

export const hasRoom = "room" in byId("setup").dataset;

export const phoneAt = (view, seat) => view.room.find((place) => place.seat === seat && place.phone);

/** `what` is "admit" or "free". True if the table did it; otherwise `place` says why not. */
export function decide(what, phone, place) {
  return post(`/api/v1/room/${what}`, { phone }).then(
    () => true,
    (error) => {
      if (error.status === 401) location.reload();
      showProblem(place, error.message);
      return false;
    },
  );
}

/** Tell the phones which seats the host has named. If that fails, starting the game will say why. */
export function reserve(names) {
  clearTimeout(typing);
  if (hasRoom) typing = setTimeout(() => post("/api/v1/room/names", { names }).catch(() => {}), TYPING_MS);
}

/** During the host's game: a phone that asks for a seat. Any others wait their turn. */
export function showKnocking(view) {
  const waiting = view.room.filter((place) => view.hosted && place.phone && !place.playing).slice(0, 1);
  const [box, key] = [byId("knocking"), JSON.stringify(waiting)];
  if (box.dataset.key === key) return;
  box.dataset.key = key;
  box.replaceChildren(
    ...waiting.map(({ name, seat, phone }) => {
      const [admit, free] = [element("button", {}, t("Let in")), element("button", {}, t("Send away"))];
      onPress(admit, () => decide("admit", phone, byId("play")));
      onPress(free, () => decide("free", phone, byId("play")));
      const words = element("p", {}, t("A phone asks to play as {name}, at seat {seat}.", { name, seat }));
      return element("div", { className: "notice" }, words, element("div", { className: "pair" }, admit, free));
    }),
  );
}
