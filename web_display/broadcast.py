"""One changing JSON document, encoded once for many readers, and the limits on those readers. No Flask."""

import secrets
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from enum import IntEnum

from pydantic import TypeAdapter

BACKLOG = 64  # a reader further behind than this skips documents
STREAMS_PER_ADDRESS = 6

_JSON: TypeAdapter[object] = TypeAdapter(object)  # It takes half the time that `json` does.


class Broadcast:
    """Give `publish` each new document, from any thread. It never waits for a reader."""

    def __init__(self) -> None:
        self.on_publish: Callable[[], object] = lambda: None
        self._lock = threading.Lock()
        self._frames: deque[bytes] = deque(maxlen=BACKLOG)
        self._count = 0
        self._latest = b"null"
        self._run = secrets.token_hex(4)

    def publish(self, document: object) -> None:
        """Send `document` to every reader, and keep it for those who come later."""
        body = _JSON.dump_json(document, ensure_ascii=True)
        with self._lock:
            self._latest = body
            self._frames.append(b"data: " + body + b"\n\n")
            self._count += 1
        self.on_publish()

    def latest(self) -> tuple[bytes, str]:
        """The newest document as JSON, and a tag that changes with it."""
        with self._lock:
            return self._latest, f"{self._run}-{self._count}"

    def frames(self) -> Iterator[bytes]:
        """The newest document and each later one, as Server-Sent Events. Empty while there is no new one."""
        sent = max(self._count - 1, 0)
        while True:
            while sent == self._count:
                yield b""
            with self._lock:
                sent = max(sent, self._count - BACKLOG)
                frame = self._frames[sent - self._count]
            sent += 1
            yield frame


class Reader(IntEnum):
    """Who asks for a stream. The value is how many may be open, of all kinds, once this one is."""

    PHONE = 550
    LOCAL = 560
    REFEREE = 576


class StreamLimits:
    """Counts the open streams of all broadcasts. A `scale` below 1 lowers the limits in `Reader`."""

    def __init__(self) -> None:
        self.scale = 1.0
        self._lock = threading.Lock()
        self._open: Counter[str] = Counter()

    def admit(self, address: str, reader: Reader) -> bool:
        """Take a place if there is one. Give it back with `release`."""
        with self._lock:
            greedy = reader is Reader.PHONE and self._open[address] >= STREAMS_PER_ADDRESS
            if greedy or self._open.total() >= reader * self.scale:
                return False
            self._open[address] += 1
            return True

    def release(self, address: str) -> None:
        """Give back a place that `admit` gave."""
        with self._lock:
            self._open -= Counter([address])
