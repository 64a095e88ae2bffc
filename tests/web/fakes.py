"""A table and its chairs that only keep notes, for testing what stands in front of them."""

from controller.rules.library import Library
from controller.views.rulebook import rule_page
from web_display.contract.words import say

PIN = "246810"
BEARER = {"Authorization": f"Bearer {PIN}"}
HTML = {"Accept": "text/html"}

LOBBY = {
    **dict.fromkeys(["game", "rules", "pace", "dealer", "turn", "facing", "winner", "prompt"]),
    **{key: [] for key in ["winners", "seats", "room", "calls", "events", "warnings"]},
    **dict.fromkeys(["paused", "drawing", "hosted", "redeal_offered"], False),
    "version": 0,
    "phase": "lobby",
    "round": 0,
    "pool": 0,
    "table_seats": 6,
    "entry": "readers",
    "status": say("No game."),
}


def seated(*names):
    blank = {"tokens": 3, "out": False, "pad": "piece", "piece": None, "waiting": False, "moving_to": None}
    return [{"seat": seat, "name": name, **blank} for seat, name in enumerate(names, 1)]


def playing(*names):
    """The changes that put a first round under way."""
    game = {"game": 1, "rules": "gnav", "pace": "free", "phase": "playing", "round": 1}
    return game | {"seats": seated(*names), "dealer": len(names), "turn": 1, "facing": 2}


def prompt(kind, topic, seats, text):
    return {"kind": kind, "topic": topic, "seats": seats, "pad": None, "text": text, "message": say(text)}


class FakeTable:
    def __init__(self):
        self.view = LOBBY
        self.commands = []
        self.errors = []
        self.problems = []
        self.games = [rule_page(rules) for rules in Library.shipped()]
        self._listeners = []

    def show(self, **changes):
        self.view = self.view | changes | {"version": self.view["version"] + 1}
        for listener in self._listeners:
            listener(self.view)

    def subscribe(self, listener):
        self._listeners.append(listener)
        listener(self.view)

    def command(self, command):
        self.commands.append(command)
        if self.errors:
            raise self.errors.pop(0)
        return self.view

    def preview(self, do):
        return {"version": self.view["version"], "question": say("Take it back?"), "lines": []}

    def health(self):
        return {"ok": not self.problems, "problems": self.problems, "hubs": {}}

    def rulebook(self):
        return self.games


class FakeSeating:
    def __init__(self):
        self.notes = []
        self.tickets = set()

    def sit(self, name, rules, bots):
        self.notes.append(("sit", name, rules, bots))
        ticket = f"ticket-{len(self.notes)}"
        self.tickets.add(ticket)
        return ticket

    def watch(self, rules, bots):
        self.notes.append(("watch", rules, bots))

    def hand(self, ticket):
        return {"seat": 1, "piece": "cat", "my_turn": True, "advice": []} if ticket in self.tickets else None

    def peek(self, ticket):
        self.notes.append(("peek", ticket))
        return self.hand(ticket)

    def move(self, ticket, move):
        self.notes.append((move, ticket))

    def leave(self, ticket):
        self.tickets.discard(ticket)
