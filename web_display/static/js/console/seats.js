// The grid of seats. Each keeps its button for as long as it plays, so a new view never swallows a tap.

import { padOf } from "../seating.js";
import { t } from "../words.js";
import { byId, element, setText } from "./dom.js";
import { phoneAt } from "./room.js";

const grid = byId("seats");

export function seatAt(view, number) {
  return view.seats.find(({ seat }) => seat === number);
}

export function freeSeats(view) {
  const all = Array.from({ length: view.table_seats }, (_, index) => index + 1);
  return all.filter((number) => !view.seats.some((seat) => !seat.out && [seat.seat, seat.moving_to].includes(number)));
}

export function onSeatPressed(action) {
  grid.addEventListener("click", ({ target }) => {
    const button = target.closest(".seat");
    if (button) action(Number(button.value));
  });
}

export function showSeats(view) {
  if (String([...grid.children].map((button) => button.value)) !== String(view.seats.map(({ seat }) => seat))) {
    grid.replaceChildren(...view.seats.map(({ seat }) => seatButton(seat)));
  }
  view.seats.forEach((seat, index) => showSeat(grid.children[index], seat, view));
}

function seatButton(seat) {
  const parts = ["number", "name", "tokens", "marks"].map((className) => element("span", { className }));
  return element("button", { className: "seat", value: seat }, ...parts);
}

function showSeat(button, seat, view) {
  const wanted = Boolean(view.prompt?.seats.includes(padOf(view, seat))) && view.prompt.topic !== "reader"; // that one asks nothing
  const marks = marksOf(seat, view, wanted).join(" · ");
  [seat.seat, seat.name, seat.tokens, marks].forEach((text, index) => setText(button.children[index], String(text)));
  const label = t("Seat {seat}: {name}. Tokens: {tokens}.", { seat: seat.seat, name: seat.name, tokens: seat.tokens });
  button.ariaLabel = `${label} ${marks}`.trim();
  button.classList.toggle("turn", seat.seat === view.turn);
  button.classList.toggle("out", seat.out && !seat.waiting);
  button.classList.toggle("wanted", wanted);
}

function marksOf(seat, view, wanted) {
  const moving = seat.moving_to ? [t("Moves to seat {seat}", { seat: seat.moving_to })] : [];
  const unknownTag = wanted && ["unknown", "reversed"].includes(view.prompt.topic);
  const phone = phoneAt(view, seat.seat)?.playing ? [t("Phone")] : [];
  if (seat.waiting) return [t("From the next deal"), ...phone, ...moving];
  if (seat.out) return [t("Out"), ...(seat.buy_back ? [t("May buy back")] : [])];
  return [
    wanted && t("Needed"),
    seat.seat === view.turn && t("In turn"),
    seat.seat === view.dealer && view.phase !== "showdown" && t("Dealer"), // by then, the next one deals
    seat.last_chance && t("Last chance"),
    seat.pad === "fault" && t("No reader"),
    seat.pad === "empty" && !unknownTag && (view.entry === "readers" ? t("Pad empty") : t("No piece yet")),
    ...phone,
    ...moving,
  ].filter(Boolean);
}
