"""Made-up public views, for any number of seats."""

from web_display.contract.words import phrase

SHORT = ["Ada", "Bo", "Cecilie", "Dag", "Eirik", "Frøya", "Gudrun", "Håkon", "Ingrid", "Jon", "Kari", "Liv"]
LONG = [
    "Kristoffer Aleksandersen",
    "Anne-Margrethe Østergård",
    "Bo",
    "Maximiliane von Hohenems",
    "Giovanni Battista Ferrà",
    "Tante Åse fra Trondheim",
    "Wolfeschlegelsteinhausen",
]
PIECES = ["4", "dragoon", "owl", "12", "cat", "8", "horse", "fool", "cuckoo", "0", "house", "pot", "7"]


def event(kind, text, seat=None, other=None, *, seats=(), piece=None, tokens=0):
    fields = {"seat": seat, "other": other, "seats": list(seats), "piece": piece, "tokens": tokens}
    return {"kind": kind, **fields, "message": phrase(text)}


def lobby():
    return {
        **dict.fromkeys(["game", "rules", "pace", "dealer", "turn", "facing", "winner", "prompt"]),
        **dict.fromkeys(["paused", "drawing", "hosted", "redeal_offered"], False),
        **{name: [] for name in ["winners", "seats", "room", "calls", "events", "warnings"]},
        "version": 0,
        "entry": "readers",
        "phase": "lobby",
        "round": 0,
        "pool": 0,
        "table_seats": 36,
        "status": phrase("The table is waiting for a game."),
    }


def dealt(count=6, names=SHORT):
    """Round 3 has been dealt, and the first seat is to move."""
    seat = {"out": False, "pad": "piece", "piece": None, "waiting": False, "moving_to": None}
    seats = [
        {"seat": n + 1, "name": names[n % len(names)], "tokens": (3, 2, 3, 1, 6)[n % 5], **seat}
        for n in range(count)
    ]
    return lobby() | {
        "game": 1,
        "phase": "playing",
        "rules": "gnav",
        "pace": "free",
        "round": 3,
        "dealer": count,
        "turn": 1,
        "facing": 2,
        "pool": 7,
        "seats": seats,
        "events": [event("deal", f"{seats[-1]['name']} deals.", count)],
        "status": phrase(f"{names[0]}: stand, or swap with {names[1]}?"),
    }


def then(view, *events, seats=None, **changes):
    """`view` after `events`. `seats` maps a seat's number to what has changed there."""
    now = [seat | (seats or {}).get(seat["seat"], {}) for seat in view["seats"]]
    return view | {"events": [*view["events"], *events], "seats": now} | changes


def name(view, seat):
    return view["seats"][seat - 1]["name"]


def swapped(view):
    return then(view, event("exchange", f"{name(view, 1)} swaps with {name(view, 2)}.", 1, 2))


def chopped(view):
    first, second = name(view, 1), name(view, 2)
    call = {
        "seat": 2,
        "piece": "dragoon",
        "challenger": 1,
        "text": "Hugg av!",
        "gloss": phrase("Cut off!"),
        "rule": phrase("It refuses to be swapped, and the challenger pays 1."),
    }
    turn = min(3, len(view["seats"]))
    return then(
        view,
        event("refusal", f"{second} shows the Dragoon, and refuses {first}.", 2, 1, piece="dragoon"),
        event("fine", f"{first} pays 1 for challenging the Dragoon.", 1, piece="dragoon", tokens=1),
        seats={1: {"tokens": 2}, 2: {"piece": "dragoon"}, 5: {"pad": "empty"}},
        calls=[call],
        pool=view["pool"] + 1,
        turn=turn,
        facing=turn + 1 if turn < len(view["seats"]) else None,
        status=phrase(
            f"{name(view, turn)}: stand, or swap with {name(view, turn % len(view['seats']) + 1)}?"
        ),
    )


def shown(view):
    last = len(view["seats"])
    pieces = {n + 1: {"piece": PIECES[n % len(PIECES)]} for n in range(last)}
    pieces[1] = {"piece": "fool", "tokens": 1}
    pieces[last] = {"piece": "1", "tokens": 0}
    return then(
        view,
        event("showdown", "The pieces are turned over."),
        event("loss", f"{name(view, 1)} pays 1: the Fool is lowest.", 1, piece="fool", tokens=1),
        event("loss", f"{name(view, last)} pays 1 with the lowest piece after the Fool.", last, tokens=1),
        event("out", f"{name(view, last)} is out.", last),
        seats=pieces,
        phase="showdown",
        turn=None,
        facing=None,
        status=phrase(f"Clear the pads and mix. {name(view, 1)} deals next."),
    )


def sent_back(view):
    """A Cat ends the round, after an exchange."""
    names = f"{name(view, 1)}, {name(view, 2)}"
    refused = then(
        swapped(view),
        event("refusal", f"{name(view, 3)} shows the Cat, and refuses {name(view, 2)}.", 3, 2, piece="cat"),
        event("return", f"Swap back, so that each has the piece they were dealt: {names}.", seats=(1, 2)),
    )
    over = shown(refused)
    words = f"{names}: swap back before you turn your pieces over. {over['status']['text']}"
    return over | {"status": phrase(words)}


def asked(view, kind="question", text="Is the round over?", seats=(1, 2)):
    return view | {
        "prompt": {"kind": kind, "topic": "", "seats": list(seats), "text": text, "message": phrase(text)}
    }


def troubled(view):
    """As much as can be wrong at once."""
    return then(
        asked(chopped(view), "repair", "Move the piece at seat 1 to seat 2."),
        event("console", "The referee took back the last move."),
        seats={4: {"pad": "fault"}, 5: {"out": True, "tokens": 0}, 6: {"waiting": True}},
        warnings=[phrase("The disk is full. The game goes on, and is stored when there is room.")],
    )


def won(view):
    beaten = {seat["seat"]: {"out": True, "tokens": 0} for seat in view["seats"] if seat["seat"] != 2}
    text = f"{name(view, 2)} wins!"
    ending = {"phase": "finished", "winner": 2, "winners": [2], "status": phrase(text)}
    return then(shown(view), event("win", text, seats=[2]), seats=beaten, **ending)
