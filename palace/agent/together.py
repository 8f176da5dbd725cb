"""Put several questions to the user's agent, a few at a time."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from palace.agent.asking import AgentFailed, AgentJob, AgentUnavailable, Form, UsersAgent

_AT_A_TIME = 4

Grouped = TypeVar("Grouped")


def ask_all(
    agent: UsersAgent,
    job: AgentJob,
    questions: Sequence[str],
    form: type[Form],
    is_wanted: Callable[[], bool] = lambda: True,
) -> Iterator[tuple[int, Form | AgentFailed]]:
    """Each question's number with its answer, as they come. Once the agent is unavailable, no more are put."""
    unavailable: list[AgentUnavailable] = []
    abandoned = threading.Event()

    def answer_to(question: str) -> Form | AgentFailed:
        if unavailable:
            return unavailable[0]
        try:
            return agent.ask(job, question, form, lambda: is_wanted() and not abandoned.is_set())
        except AgentUnavailable as error:
            unavailable.append(error)
            return error
        except AgentFailed as error:
            return error

    pool = ThreadPoolExecutor(_AT_A_TIME)
    try:
        numbers = {pool.submit(answer_to, question): number for number, question in enumerate(questions)}
        for future in as_completed(numbers):
            yield numbers[future], future.result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def in_groups(items: Iterable[Grouped], size_of: Callable[[Grouped], int], most: int) -> Iterator[list[Grouped]]:
    """Cut material into parts that each fit one question."""
    group: list[Grouped] = []
    room = most
    for item in items:
        if group and size_of(item) > room:
            yield group
            group = []
            room = most
        group.append(item)
        room -= size_of(item)
    if group:
        yield group
