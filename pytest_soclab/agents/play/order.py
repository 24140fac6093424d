"""An order of episodes that tells the player nothing."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

T = TypeVar("T")


def shuffled(episodes: Sequence[T], scenario: Callable[[T], Hashable], seed: int) -> list[T]:
    """Two episodes of one scenario are neighbours only if no order avoids it."""
    left = list(episodes)
    random.Random(f"play/{seed}").shuffle(left)
    counts = Counter(map(scenario, left))
    order: list[T] = []
    while left:
        allowed = counts.keys() - set(map(scenario, order[-1:]))
        commonest, most = counts.most_common(1)[0]
        if commonest in allowed and 2 * most > len(left):
            allowed = {commonest}  # Any later, and too few others would be left to part them.
        index = next((i for i, episode in enumerate(left) if scenario(episode) in allowed), 0)
        order.append(left.pop(index))
        counts[scenario(order[-1])] -= 1
    return order
