// Where players sit, for the display and the console alike.

/** The pad on which a player's piece is due: between rounds, that of the seat that they are moving to. */
export function padOf(view, seat) {
  return view.phase === "playing" ? seat.seat : (seat.moving_to ?? seat.seat);
}
