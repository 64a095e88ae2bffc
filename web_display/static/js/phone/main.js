// The page at /join: follows the public view, and asks after each one what this phone may do.

import { get, post } from "../api.js";
import { write } from "../display/dom.js";
import { createScene } from "../display/scene.js";
import { follow } from "../live.js";
import { t } from "../words.js";
import { createRoom } from "./room.js";
import { createSeat } from "./seat.js";

const ASK_AGAIN_MS = 1000; // at the virtual table, a hand can change with no new view
const byId = (id) => document.getElementById(id);

let view = null;
let rules = null;
let phone; // undefined until the table has answered, and null with no place
let asked = 0;
let answered = 0;
let reminder = null;
let sending = false;

const room = createRoom((body) => send("join", body, byId("room-refusal")));
const seat = createSeat((body) => send("move", { ...body, if_version: phone.version }, byId("refusal")));
const scene = createScene(document.querySelector(".scene"), {
  onDraw(_, page) {
    rules = page;
    draw();
  },
});

function draw() {
  if (!view || phone === undefined) return;
  const seated = Boolean(phone?.playing || phone?.moves.length);
  const played = view.phase === "finished" && view.seats.some(({ name }) => name === phone?.name);
  byId("room").hidden = seated;
  byId("seat").hidden = !seated;
  byId("leave").hidden = !phone;
  byId("theatre").hidden = !seated && !played;
  byId("theatre").style.order = seated ? "" : "-1"; // who has won comes first
  write(byId("title"), seated ? phone.name : t("Waiting room"));
  if (seated) seat.show(view, rules, phone);
  else room.show(view, phone);
  scene.mark(seated ? phone.seat : null);
}

/** Answers may cross, and an older one never replaces a newer. */
async function learn() {
  const question = ++asked;
  clearTimeout(reminder);
  try {
    const answer = await get("/api/v1/phone");
    if (question < answered) return;
    if (phone && !answer.phone && !sending) write(byId("room-refusal"), t("The host has freed your seat."));
    [phone, answered] = [answer.phone, question];
    draw();
    if (phone?.hand && question === asked) reminder = setTimeout(learn, ASK_AGAIN_MS);
  } catch {
    if (question === asked) reminder = setTimeout(learn, ASK_AGAIN_MS);
  }
}

/** One request at a time. True if the table did it; otherwise `notice` says why not. */
async function send(route, body, notice) {
  if (sending) return false;
  sending = true;
  write(notice, "");
  try {
    await post(`/api/v1/phone/${route}`, body);
    return true;
  } catch (error) {
    write(notice, error.message);
    return false;
  } finally {
    await learn();
    sending = false;
  }
}

function show(next) {
  if (next.events.length !== view?.events.length) write(byId("refusal"), "");
  view = next;
  scene.show(next);
  learn();
}

function showConnection(connected) {
  write(byId("connection"), connected ? "" : t("The connection to the table is lost. Trying again…"));
  if (!connected) return scene.interrupt();
  scene.resume();
  learn();
}

byId("leave").addEventListener("click", () => {
  const sure = !phone.playing || confirm(t("Give up your seat? Only the host can give it back."));
  if (sure) send("leave", {}, byId("refusal"));
});

// A phone that has slept may hold a dead stream, which would take seconds to notice.
let stop = follow(show, showConnection);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  stop();
  scene.interrupt();
  stop = follow(show, showConnection);
});
