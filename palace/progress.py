"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], object]  # How many are done, and of how many.
