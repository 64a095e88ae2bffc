"""How people respond to the table's prompts and questions, and repeat moves that it missed. Finds stalls."""

from collections.abc import Callable

from controller.rules import Stage
from controller.simulation.clock import Script
from controller.simulation.hands import POLL_MS
from controller.simulation.scoring import FailureError, ShownPrompt
from controller.simulation.truth import Move
from controller.simulation.world import World

SILENCE_MS = 20_000  # waiting on a table that asks for nothing
NO_PROGRESS_MS = 60_000  # responding to a table that gets no further
_RETRY_MS = 2000


class Responses:
    """People look up between moves, and act on a prompt once it has been shown for their reaction time."""

    def __init__(self, world: World) -> None:
        self.inattentive = False  # people are ignoring the prompts
        self.looking = "never-looks" not in world.manners  # at the screen, ever
        self.dealing = False  # from the first piece of a deal until it is complete
        self.in_hand: str | None = None  # a drawn piece that was only shown
        self.fix_deal: Callable[[], Script] | None = None  # fixes a deal that lacks a fresh piece
        self._world = world
        self._responded_at = 0
        self._confirmed_at = 0
        self._restarts = 0

    def pause(self, ms: int) -> Script:
        """Let time pass, and then go on as soon as the table asks for nothing that can be done."""
        world = self._world
        end = world.clock.now + round(ms / world.scenario.tempo)
        while world.clock.now < end and self._response() is None:
            yield world.real_ms(min(250, end - world.clock.now)) or 1
        if self._response() is not None:
            yield from self.until(lambda: self._response() is None, "the prompt to go")
            yield from self.pause(world.real_ms(end - world.clock.now))

    def until(self, done: Callable[[], bool], what: str, retry: Callable[[], Script] | None = None) -> Script:
        """Wait, responding to prompts. `retry` is run now and then while there is no prompt."""
        world, clock = self._world, self._world.clock
        if not self.looking:
            return
        if not done():
            clock.note(f"people wait for {what}")
        quiet_since = retried = moved = clock.now
        progress = self._progress()
        while not done():
            response, asking = self._response(), world.screen.asking
            if world.radio.outage:
                quiet_since, moved = clock.now, moved + POLL_MS
            if progress != self._progress():
                progress, quiet_since, moved = self._progress(), clock.now, clock.now
            if asking is not None and asking.topic != "reader":
                quiet_since = clock.now
            if clock.now - quiet_since > SILENCE_MS:
                raise FailureError("stall", f"people wait for {what}, and the table asks for nothing")
            if clock.now - moved > NO_PROGRESS_MS:
                raise FailureError("stall", f"people wait for {what}, and heeding never clears {asking}")
            if response is not None:
                if (
                    clock.now - max(world.screen.asking_since, self._responded_at)
                    >= world.scenario.reaction_ms
                ):
                    yield from response
                    self._responded_at = clock.now
            elif (
                retry is not None and clock.now - max(retried, moved) >= _RETRY_MS and not world.radio.outage
            ):
                yield from retry()
                retried = clock.now
            yield world.real_ms(POLL_MS)

    def in_doubt(self) -> bool:
        """Whether something has been down since people last saw the table keep up."""
        return self._world.radio.outage_since(self._confirmed_at)

    def confirm(self, what: str) -> Script:
        """After a fault: check that the table has registered what was just done, and repeat it if not."""
        world = self._world
        yield from world.hands.put_down(world.hands.unseen())
        yield from self.until(
            lambda: (world.caught_up() or self._asks_for_the_next_draw()) and not world.radio.outage,
            what,
            self.repeat,
        )
        self._confirmed_at, self._restarts = world.clock.now, world.radio.restarts

    def after_restart(self) -> Script:
        """Check that a restart has not lost a move that left no trace on the pads."""
        world = self._world
        if self._restarts != world.radio.restarts:
            self._restarts = world.radio.restarts
            yield from self.until(
                lambda: world.deal_seen() and not any(move.traceless for move in world.unregistered()),
                "the table to find its place",
                self.repeat,
            )

    def repeat(self) -> Script:
        """Tell the table again of the first move that it cannot see on the pads."""
        world = self._world
        missing = world.hands.unseen() if world.deal_seen() else world.hands.away()
        yield from world.hands.put_down(seat for seat in missing if seat in world.hands.away())
        unregistered = world.unregistered()
        missed = next((move for move in unregistered if move.traceless or move.kind == "draw"), None)
        # A dealer with two turns must not press ahead of the screen: it would count for the second.
        twice = (
            missed and world.scenario.rules.dealer_draws > 1 and missed.seat == world.screen.view["dealer"]
        )
        if unregistered and (world.scenario.guided or twice):
            missed = unregistered[0]
        asked = world.screen.asking is not None and world.screen.asking.kind == "question"
        if missed is not None and not asked and (missed.traceless or missed.kind == "stand"):
            yield from self._tell(missed)

    def _asks_for_the_next_draw(self) -> bool:
        """On a cleared table it takes the draws for a tie together, and names only those that it lacks."""
        world, asking = self._world, self._world.screen.asking
        play = world.truth.play
        if play.stage is not Stage.TIE or asking is None or asking.topic != "draw":
            return False
        return list(asking.seats) == [play.order[place] for place in play.tied[len(play.tie_ranks) :]]

    def _progress(self) -> tuple[object, ...]:
        view = self._world.screen.view
        return view["round"], view["phase"], view["turn"], len(view["events"])

    def _tell(self, move: Move) -> Script:
        world = self._world
        spoken = world.truth.rounds[-1].spoken
        if move.seat in spoken and world.deal_seen():
            spoken.remove(move.seat)  # It is signalled after all.
        if world.scenario.buttons and world.chance(0.7) and world.radio.delay_outages(1000):
            world.hands.press(
                move.seat, "stand" if move.kind == "stand" else "swap", ", for the table's sake"
            )
        else:
            world.command(move.kind, seat=move.seat)
        yield 500

    def _response(self) -> Script | None:
        """What people can do about the prompt, if they have noticed it."""
        world, asking = self._world, self._world.screen.asking
        if asking is None or self.inattentive or not self.looking or world.radio.table_down:
            return None
        if world.clock.now - world.screen.asking_since < world.scenario.reaction_ms:
            return None
        if asking.kind == "question":
            return self._answer(asking)
        return self._name_unknown(asking) or self._take_card_away(asking) or self._follow(asking)

    def _name_unknown(self, asking: ShownPrompt) -> Script | None:
        """Whatever the table asks of a seat that got a piece which it cannot know, people name that piece."""
        world, uid = self._world, self._world.truth.unknown
        if uid is None or self.dealing:
            return None
        if world.deal_seen():
            seats = [move.seat for move in world.unregistered() if move.uid == uid]
        else:
            seats = [seat for seat, dealt in world.truth.rounds[-1].dealt.items() if dealt == uid]
        return self._name(uid, seats[0], None) if seats and seats[0] in asking.seats else None

    def _take_card_away(self, asking: ShownPrompt) -> Script | None:
        """People clear the pad if the prompt says so, or names it though the seat's own piece lies there."""
        world, card = self._world, self._world.radio.card

        def take() -> Script:
            world.radio.move_card(None)
            yield 1000
            yield from self.repeat()

        puzzled = asking.kind != "fault" and card not in world.hands.away()
        return take() if card in asking.seats and (puzzled or asking.topic == "unknown") else None

    def _follow(self, asking: ShownPrompt) -> Script | None:
        world = self._world
        match asking.topic:
            case "put-down" | "home" | "deal" | "fresh":
                return self._for_pieces(asking)
            case "move" | "remove" | "crowded" | "garbled":
                return self._repair(asking) if world.hands.homes else None
            case "press" | "blind-turn":
                unregistered = world.unregistered()
                return (
                    self._tell(unregistered[0]) if unregistered and unregistered[0].kind != "draw" else None
                )
            case "draw" | "lost-draw" | "blind-draw":
                drawn = [move for move in world.unregistered()[:2] if move.uid and move.seat in asking.seats]
                return self._show_draw(drawn[0], asking) if drawn else None
            case "blind-deal" if self.fix_deal is not None:
                return self.fix_deal()
            case "blind-deal":
                return None if world.deal_seen() else self._name_deal(asking)
        return None

    def _for_pieces(self, asking: ShownPrompt) -> Script | None:
        hands = self._world.hands
        if self.fix_deal is not None:
            return self.fix_deal() if asking.topic == "fresh" else None
        seats = [seat for seat in asking.seats if seat in hands.homes and asking.topic != "fresh"]
        return hands.put_down(seats) if seats else None

    def _repair(self, asking: ShownPrompt) -> Script:
        """Follow one step, if it agrees with what everyone knows."""
        world, hands, seat = self._world, self._world.hands, asking.seats[0]
        spoken = [move for move in world.unregistered() if move.seat in world.truth.rounds[-1].spoken]
        in_place = world.deal_seen() and not set(asking.seats) & set(hands.away())
        if spoken and in_place and world.truth.took_back(spoken[0].seat):
            world.screen.spoken += 1  # The table has missed why the pieces went back, and must be told.
            yield from self._tell(spoken[0])
            return
        for uid in hands.on_pad(seat):
            home = next((owner for owner, own in hands.homes.items() if own == uid), None)
            if home is None:
                yield from hands.lift(uid)
            elif home != seat and (asking.topic != "move" or home == asking.seats[1]):
                yield from hands.put_down([home])

    def _answer(self, asking: ShownPrompt) -> Script:
        world, view = self._world, self._world.screen.view
        dealing = self.dealing or not world.deal_seen()
        if asking.topic == "round-over":
            yes = not (world.deal_seen() and world.truth.game.open)
        elif asking.topic == "new-deal":
            yes = self.fix_deal is not None or dealing
        elif asking.topic == "was-draw":
            yes = any(move.kind == "draw" and move.seat in asking.seats for move in world.unregistered())
        elif asking.topic == "is-draw":
            yes = not dealing and any(move.kind == "draw" for move in world.unregistered())
        else:
            if self.fix_deal is not None:
                yield from self.fix_deal()
            yes = not world.deal_seen()
        if world.screen.asking != asking:
            return
        by_button = (
            world.scenario.buttons and self._responded_at < world.screen.asking_since and world.chance(0.6)
        )
        if by_button and world.radio.delay_outages(1000):
            world.hands.press(view["dealer"], "stand" if yes else "swap", f", to answer {yes}")
        else:
            world.command("answer", yes=yes)
        yield 500

    def _show_draw(self, move: Move, asking: ShownPrompt) -> Script:
        world, uid = self._world, move.uid
        assert uid is not None
        at_hand = world.deal_seen() and (uid == self.in_hand or uid in world.hands.homes.values())
        if asking.topic == "draw" and at_hand and world.hands.pad_of(uid) != move.seat:
            yield from world.hands.carry(uid, move.seat)
            if uid == world.hands.homes.get(move.seat):
                world.hands.send_home(move.seat, 0)
        elif asking.topic != "draw" or not world.deal_seen() or world.hands.pad_of(uid) != move.seat:
            yield from self._name(uid, move.seat, asking.pad if at_hand else None)

    def _name_deal(self, asking: ShownPrompt) -> Script:
        history, seat = self._world.truth.rounds[-1], asking.seats[0]
        if seat in history.dealt:
            yield from self._name(history.dealt[seat], seat, None if history.moves else asking.pad)

    def _name(self, uid: str, seat: int, pad: int | None) -> Script:
        """Make a piece known by a touch on `pad`, or else at the console."""
        world = self._world
        if pad is None or world.chance(0.5):
            world.command("place", seat=seat, piece=world.truth.pieces[uid])
            world.truth.rounds[-1].named.add(world.truth.pieces[uid])
            return
        yield from world.hands.carry(uid, pad)
        yield world.random.randint(0, 700)
        yield from world.hands.lift(uid)
        world.radio.read_at.pop(uid, None)  # A touch says nothing of a later move to that seat.
        if uid == world.hands.homes.get(seat):
            yield from world.hands.put_down([seat])
