"""Which windows are still to be proved."""

import asyncio


class Batches:
    """Hands out long runs of windows first and short ones last, so that the workers finish together."""

    def __init__(self, windows: int, workers: int, longest: int) -> None:
        self._waiting = [range(windows)]
        self._workers, self._longest = workers, longest
        self._changed = asyncio.Event()
        self.unproved = windows
        self.retried = 0

    async def take(self) -> range | None:
        """Waits while others hold the last windows, which they may yet give back."""
        while self.unproved and not self._waiting:
            self._changed.clear()
            await self._changed.wait()
        if not self.unproved:
            return None
        share = -(-sum(map(len, self._waiting)) // (2 * self._workers))
        windows, length = self._waiting.pop(), min(share, self._longest)
        if windows[length:]:
            self._waiting.append(windows[length:])
        return windows[:length]

    def finish(self, windows: range) -> None:
        self.unproved -= len(windows)
        self._changed.set()

    def give_back(self, windows: range) -> None:
        self._waiting.append(windows)
        self.retried += len(windows)
        self._changed.set()
