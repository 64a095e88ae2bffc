"""Turns each pad's noisy readings into *stays*: which piece lay on which pad, and when. It knows no games.

readings   -  A  A  A  -  A  A  -  -  -  -
stay             |arrives                |leaves, after LEAVE_READINGS misses and LEAVE_MS
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal

from firmware_bridge.readings import Reading, Signal, Sweep

LEAVE_MS = 300
LEAVE_READINGS = 3
# An empty pad may read its neighbour's tag for a moment.
CONTEST_MS = 1000
# After this many readings, a pad that has just started working has reported what lies on it.
WARM_READINGS = 3
WAKING_MS = 250
# A reader that is reset in a sweep or two has not failed. One that keeps garbling counts as failed later.
FAILED_MS = {Signal.FAILED: 300, Signal.GARBLED: 10_000}
# A reader may miss a piece for this long. Until any has garbled or missed one, less is allowed for.
BLINK_MS = 1300
QUIET_BLINK_MS = 700

Pair = tuple[int, str]  # a seat and a tag


@dataclass(slots=True, eq=False)
class Stay:
    """One piece on one pad, from its arrival until it has left."""

    tag: str
    seat: int
    since: int
    seen: int
    found: bool  # it was there when the reader started, and may have come long before
    unread_ms: int = 0  # for how long it may have lain there unread, as the pad was garbling
    gone: bool = False
    lost: bool = False  # it went when its reader failed
    misses: int = 0


def is_a_phones(tag: str) -> bool:
    """Whether a UID is a random one, which a phone or a passport makes up anew each time."""
    return len(tag) == 8 and tag.startswith("08")


def pair(stay: Stay) -> Pair:
    """A stay's seat and tag."""
    return stay.seat, stay.tag


@dataclass(slots=True, eq=False)
class Pad:
    """What is believed of one pad."""

    seat: int
    stays: list[Stay] = field(default_factory=list)
    rising: dict[str, Stay] = field(default_factory=dict)  # read by the last sweep, but not arrived
    glimpsed: dict[str, int] = field(default_factory=dict)  # read while starting: until when they count
    heard: int = 0
    alive_since: int = 0
    failed: bool = False
    failed_since: int = 0
    troubled: tuple[Signal, int] | None = None
    spell: tuple[int, int] = (0, -BLINK_MS)  # when it last garbled for some sweeps: from, and until
    steady: Reading | None = None  # a reading that would change nothing


class Pads:
    """All the pads. `changes` goes up with every change, and the caller empties `arrivals`."""

    def __init__(self, seats: int, known: Collection[str] | None) -> None:
        """Tags that are not `known` are strangers'. They arrive, but do not count as pieces on a pad."""
        self._pads = {seat: Pad(seat) for seat in range(1, seats + 1)}
        self._known = known
        self._cold = set(self._pads)  # the seats whose pads have not yet reported what lies on them
        self._where: dict[str, Stay] = {}
        self._last: dict[str, Stay] = {}  # of known tags only, which bounds it
        self._visits: dict[str, Stay] = {}
        self.arrivals: list[Stay] = []
        self.changes = self.swept_at = 0
        self.noisy = False  # whether a reader has garbled, or has missed a piece for a sweep or two

    def know(self, tags: Collection[str]) -> None:
        """Treat all other tags as strangers'."""
        self._known = tags
        self.changes += 1

    def hear(self, sweep: Sweep, now: int) -> None:
        """One sweep of one hub."""
        pads, self.swept_at = self._pads, now
        if not self._cold.isdisjoint(sweep.seats):
            self._note_early_readings(sweep, now)
        for seat, reading in zip(sweep.seats, sweep.readings, strict=True):
            pad = pads[seat]
            if reading is pad.steady:
                for stay in pad.stays:
                    stay.seen = now
            elif reading.signal is Signal.CLEAN:
                self._read(pad, reading, now)
            else:
                self._read_unclear(pad, reading.signal, now)

    def fail(self, seats: Iterable[int], now: int) -> None:
        """Mark these pads as failed. When they work again, the pieces on them arrive anew."""
        for seat in seats:
            pad = self._pads[seat]
            if not pad.failed:
                for stay in list(pad.stays):
                    stay.lost = True
                    self._leave(pad, stay)
                pad.failed_since = now
                self._cold.add(seat)
                pad.failed, pad.heard, pad.steady, pad.rising = True, 0, None, {}
                self.changes += 1

    def state(self, seat: int) -> Literal["piece", "empty", "fault"]:
        """As the display shows it. A seat that this table lacks has no reader."""
        return "fault" if self.failed(seat) else "piece" if self.on(seat) else "empty"

    def failed(self, seat: int) -> bool:
        """Whether a seat's reader has failed."""
        return seat not in self._pads or self._pads[seat].failed

    def changed_at(self, seat: int) -> int:
        """When a seat's reader last failed, or began to work."""
        return max(self._pads[seat].failed_since, self._pads[seat].alive_since) if seat in self._pads else 0

    def garbling_ms(self, seat: int, now: int) -> int:
        """For how long a pad has read nothing but noise."""
        trouble = self._pads[seat].troubled
        return now - trouble[1] if trouble is not None and trouble[0] is Signal.GARBLED else 0

    def is_overfull(self, seat: int, since: int) -> bool:
        """Whether a pad seems to hold three tags: it had two, and has read neither since that time."""
        stays = self.tags_on(seat)
        return len(stays) > 1 and not self._pads[seat].steady and all(stay.seen <= since for stay in stays)

    def working(self, seats: Iterable[int]) -> list[int]:
        """Those of the seats whose readers have not failed."""
        pads = self._pads
        return [seat for seat in seats if seat in pads and not pads[seat].failed]

    def on(self, seat: int) -> list[Stay]:
        """The pieces on a pad, oldest first."""
        return [stay for stay in self.tags_on(seat) if self._knows(stay.tag)]

    def tags_on(self, seat: int) -> list[Stay]:
        """All that lies on a pad, strangers' tags too."""
        return self._pads[seat].stays if seat in self._pads else []

    def standing(self, seats: Iterable[int]) -> list[Stay]:
        """What lies on these pads, oldest first."""
        return sorted((stay for seat in seats for stay in self.on(seat)), key=lambda stay: stay.since)

    def find(self, tag: str) -> Stay | None:
        """The stay of a piece that is on a pad."""
        return self._where.get(tag)

    def unfilled(self, seats: Iterable[int]) -> tuple[int, ...]:
        """Those of the seats whose pads work, and are empty."""
        return tuple(seat for seat in self.working(seats) if not self.on(seat))

    def all_empty(self, seats: Iterable[int]) -> bool:
        """Whether every working pad is known to be empty. At least one must work."""
        working = self.working(seats)
        return bool(working) and self.warm(working) and not any(map(self.on, working))

    def warm(self, seats: Iterable[int]) -> bool:
        """Whether every working pad has had time to report what lies on it."""
        return not self._cold or self._cold.isdisjoint(self.working(seats))

    def _knows(self, tag: str) -> bool:
        return self._known is None or tag in self._known

    def _note_early_readings(self, sweep: Sweep, now: int) -> None:
        """A pad that is just starting cannot tell its own tag from a neighbour's, so note all it reads."""
        for seat, reading in zip(sweep.seats, sweep.readings, strict=True):
            if reading.uids and seat in self._cold:
                self._pads[seat].glimpsed |= {tag: now + LEAVE_MS for tag in reading.uids if self._knows(tag)}

    def _read(self, pad: Pad, reading: Reading, now: int) -> None:
        if not pad.heard:
            pad.alive_since = now
        if pad.heard < WARM_READINGS:
            pad.heard += 1
            pad.failed = False
            self.changes += 1
        if pad.troubled is not None and now - pad.troubled[1] >= LEAVE_MS // 2:
            pad.spell = (pad.troubled[1], now)
            for stay in pad.stays:
                stay.unread_ms += now - pad.troubled[1]
        pad.troubled = None
        settled = pad.heard >= WARM_READINGS
        if settled:
            self._cold.discard(pad.seat)
        for stay in tuple(pad.stays):
            if stay.tag in reading.uids:
                self.noisy = self.noisy or stay.misses > 0
                stay.seen, stay.misses = now, 0
                continue
            stay.misses += 1
            settled = False
            if stay.misses >= LEAVE_READINGS and now - stay.seen >= LEAVE_MS:
                self._leave(pad, stay)
                self._complete_visit(stay, now)
        rising = {}
        for tag in reading.uids:
            elsewhere = self._where.get(tag)
            if (is_a_phones(tag) and not self._knows(tag)) or (elsewhere and elsewhere.seat == pad.seat):
                continue
            if tag in pad.rising and elsewhere is None and not self._contested(pad.rising[tag], now):
                self._arrive(pad, pad.rising[tag], now)
            elif tag in pad.rising and (elsewhere is None or elsewhere.seen < pad.rising[tag].since):
                rising[tag] = visit = pad.rising[tag]
                if elsewhere is not None:
                    self._visits[tag], visit.seen = visit, now
            else:
                unread_ms = now - pad.spell[0] if now - pad.spell[1] < BLINK_MS else 0
                rising[tag] = Stay(tag, pad.seat, now, now, now - pad.alive_since < WAKING_MS, unread_ms)
        pad.rising = rising
        pad.steady = reading if settled and not rising else None

    def _complete_visit(self, left: Stay, now: int) -> None:
        """If another pad read this piece before its own had lost it, it arrived there, if only briefly."""
        visit = self._visits.pop(left.tag, None)
        if visit is not None and visit.since > left.seen and not self.failed(visit.seat):
            pad = self._pads[visit.seat]
            pad.steady = None
            self._arrive(pad, visit, visit.seen)

    def _contested(self, stay: Stay, now: int) -> bool:
        """Whether another pad has begun to read the piece too. Its last pad wins, or else both wait."""
        rivals = [
            pad.seat
            for pad in self._pads.values()
            if pad.seat != stay.seat and (stay.tag in pad.rising or now < pad.glimpsed.get(stay.tag, 0))
        ]
        last = self._last[stay.tag].seat if stay.tag in self._last else None
        return bool(rivals) and last != stay.seat and (last in rivals or now - stay.since < CONTEST_MS)

    def _read_unclear(self, pad: Pad, signal: Signal, now: int) -> None:
        pad.steady, pad.rising = None, {}
        self.noisy = self.noisy or signal is Signal.GARBLED
        if pad.troubled is not None and now - pad.troubled[1] >= LEAVE_MS // 2:
            for stay in pad.stays:  # Misses that are scattered through the garbling do not add up.
                stay.misses = 0
        if pad.troubled is None or (signal is Signal.FAILED and pad.troubled[0] is not signal):
            pad.troubled = (signal, now)
        # A pad that has never read anything must not keep the game waiting for it to warm up.
        patience = FAILED_MS[pad.troubled[0] if pad.heard >= WARM_READINGS else Signal.FAILED]
        if now - pad.troubled[1] >= patience:
            self.fail((pad.seat,), now)

    def _arrive(self, pad: Pad, stay: Stay, now: int) -> None:
        stay.seen = now
        pad.stays.append(stay)
        self._where[stay.tag] = stay
        if self._known is not None and stay.tag in self._known:
            self._last[stay.tag] = stay
        self.arrivals.append(stay)
        self.changes += 1

    def _leave(self, pad: Pad, stay: Stay) -> None:
        stay.gone = True
        pad.stays.remove(stay)
        del self._where[stay.tag]
        self.changes += 1
