"""Who gets in."""

import hashlib
import hmac
import ipaddress
import time
from urllib.parse import urlsplit

from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.console.settings import ConsoleSettings

FREE_FAILURES = 5
LONGEST_LOCKOUT = 60.0
FORGET_AFTER = 600.0
MOST_REMEMBERED = 10_000


class Gate:
    def __init__(self, token: str, settings: ConsoleSettings, ticket_key: bytes) -> None:
        self.settings = settings
        self._token = token
        self._ticket_key = ticket_key
        self._failures: dict[tuple[str, str], tuple[int, float]] = {}

    def check_address(self, host: str, origin: str | None) -> None:
        """Another site must not reach the console through the admin's browser, by a script or by its own DNS."""
        allowed = {name.lower() for name in self.settings.allowed_hosts}
        try:
            name, source = urlsplit(f"//{host}").hostname or "", urlsplit(origin or "")
        except ValueError:
            raise Refusal(400, "the Host or Origin header is malformed.") from None
        if name not in {"localhost", self.settings.host.lower(), *allowed} and not _is_address(name):
            raise Refusal(403, "the console is not known by that name; add it to console.allowed_hosts.")
        if (
            origin is not None
            and source.netloc.lower() != host.lower()
            and not (source.scheme == "https" and source.hostname in allowed)
        ):
            raise Refusal(403, "requests from other sites are refused.")

    def is_admin(self, token: str) -> bool:
        return _same(token, self._token)

    def admit_admin(self, address: str, token: str) -> None:
        """The token cannot be guessed, so the right one always works: a stranger's failures lock no admin out."""
        if not self.is_admin(token):
            self._refuse_if_locked(address, "admin")
            self._fail(address, "admin", "the admin token is wrong; it is console.token, or else new for each run.")

    def admit_controller(self, address: str, side: str, password: str, ticket: str) -> None:
        """A ticket skips the wait, but does not end it for others at that address."""
        if _same(ticket, self.ticket(side, password)) and self.opens(side, password):
            return
        self._refuse_if_locked(address, side)
        if not self.opens(side, password):
            self._fail(address, side, "the password is wrong, or that side has none and is closed.")
        self._failures.pop((address, side), None)

    def ticket(self, side: str, password: str) -> str:
        """Proof of having signed in with this very password, so it is no help in trying another."""
        return hmac.new(self._ticket_key, f"{side} {password}".encode("utf-8", "surrogatepass"), "sha256").hexdigest()

    def opens(self, side: str, password: str) -> bool:
        wanted = next((str(each) for name, each in self.settings.passwords.items() if name == side), "")
        return _same(password, wanted) and wanted != ""

    def _refuse_if_locked(self, address: str, role: str) -> None:
        count, last = self._failures.get((address, role), (0, 0.0))
        wait = last + min(2.0 ** min(count - FREE_FAILURES, 10), LONGEST_LOCKOUT) - time.monotonic()
        if count >= FREE_FAILURES and wait > 0:
            raise Refusal(429, f"too many failures; wait {wait + 0.5:.0f} s.")

    def _fail(self, address: str, role: str, problem: str) -> None:
        now = time.monotonic()
        count, last = self._failures.pop((address, role), (0, now))
        self._failures[address, role] = (count + 1 if now - last < FORGET_AFTER else 1, now)
        if len(self._failures) > MOST_REMEMBERED:
            del self._failures[next(iter(self._failures))]
        raise Refusal(401, problem)


class RateLimit:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst = per_second, burst
        self._left, self._at = burst, time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._left, self._at = min(self._burst, self._left + (now - self._at) * self._per_second), now
        if self._left < 1:
            raise Refusal(429, "too many requests; slow down.")
        self._left -= 1


def _same(given: str, wanted: str) -> bool:
    """In constant time, and by digest so that the length is not given away either."""
    first, second = (hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest() for text in (given, wanted))
    return hmac.compare_digest(first, second)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
