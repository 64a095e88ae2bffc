// The waiting room: a name, and the ring of seats in which to take a place.

import { element, redraw, write } from "../display/dom.js";
import { t } from "../words.js";

const DOZEN = 12;
const byId = (id) => document.getElementById(id);

/** The waiting room's places, and during the host's game its other players too. */
function placesOf({ room, hosted, seats }) {
  const players = hosted ? seats.map(({ seat, name }) => ({ seat, name })) : [];
  return [...room, ...players.filter(({ seat }) => !room.some((place) => place.seat === seat))];
}

/** A built table shows all its seats. Where there are dozens to spare, the ring grows by a dozen when it is full. */
function seatsShown(view, places) {
  const needed = Math.max(places.length + 1, ...places.map(({ seat }) => seat));
  return view.table_seats < 3 * DOZEN ? view.table_seats : Math.min(view.table_seats, DOZEN * Math.ceil(needed / DOZEN));
}

function seatButton(seat, count, place, mine) {
  const label = element("bdi", "", place?.name ?? t("Free"));
  const button = element("button", mine ? "primary" : place ? "taken" : "free", element("b", "", String(seat)), " ", label);
  const rows = Math.ceil(count / 2);
  Object.assign(button, { type: "button", value: seat, disabled: Boolean(place?.phone) && !mine });
  button.style.gridArea = seat <= rows ? `${seat} / 3` : `${2 * rows + 1 - seat} / 1`;
  return button;
}

function hint(view, phone, full) {
  if (phone && view.hosted) return t("The host has been asked to let you in.");
  if (phone) return t("You have seat {seat}. The game begins when the host starts it.", { seat: phone.seat });
  if (full) return t("Every seat is taken. If your name is there, tap it. If not, ask the host.");
  if (view.hosted) return t("A game is under way. To ask to join, type your name and tap a free seat, or tap your own name.");
  return t("Type your name and tap a seat, in the order that you sit. If your name is there already, tap that.");
}

export function createRoom(join) {
  const name = byId("name");
  let places = [];
  let own = null;

  function sit(seat) {
    const named = places.find((place) => place.seat === seat && !place.phone);
    if (!name.value.trim() && !named) name.focus();
    join({ name: name.value.trim() || (named?.name ?? ""), seat });
  }

  byId("ring").addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) sit(Number(button.value));
  });
  byId("room").addEventListener("submit", (event) => {
    event.preventDefault();
    name.blur();
    if (own) sit(own.seat);
  });

  return {
    show(view, phone) {
      if (phone && phone.name !== own?.name) name.value = phone.name;
      [places, own] = [placesOf(view), phone];
      const count = seatsShown(view, places);
      write(byId("purse"), "");
      write(byId("room-hint"), hint(view, phone, places.length >= view.table_seats));
      redraw(byId("ring"), [places, count, phone?.phone], () =>
        Array.from({ length: count }, (_, index) => {
          const place = places.find(({ seat }) => seat === index + 1);
          return seatButton(index + 1, count, place, Boolean(phone) && place?.phone === phone.phone);
        }),
      );
    },
  };
}
