"""The rulebook as one checkout has it. This is on the way of every call in an enforced project, so it only compares."""

from typing import TYPE_CHECKING, Any, NamedTuple

from palace import cache, files
from palace.errors import Problem
from palace.files import Stamp
from palace.project import Project
from palace.standards.in_place.finding import Found, look_through
from palace.standards.model import Standard, narrowest_first
from palace.standards.rulebook import Rulebook, cache_path

if TYPE_CHECKING:
    from palace.checks.kinds.base import Check


class Sleeper(NamedTuple):
    """A check whose rule is not in its file here."""

    key: str  # Of its note.
    origin: str  # The file.
    rule_id: str
    text: str
    is_soft: bool
    checks: list["Check"]
    heir_key: str = ""  # The standard, and the id, of a rule that looks like its new wording.
    heir_id: str = ""


class Checkout(NamedTuple):
    standards: list[Standard] = []  # One for each rule file, in place of its note.
    sleepers: list[Sleeper] = []
    left_out: dict[str, str] = {}  # A rule file, and why it is no standard.
    problems: list[Problem] = []
    unreadable: list[str] = []  # The keys of the standards whose file is there, and cannot be read.
    sources: dict[str, list[str]] = {}  # A standard's key: the files that its text comes from, or would.
    stamps: dict[str, Stamp] = {}

    def plain(self) -> tuple[Any, ...]:
        standards, sleepers, left_out, problems, *rest = self
        return list(map(tuple, standards)), list(map(tuple, sleepers)), left_out, list(map(tuple, problems)), *rest

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> "Checkout":
        standards, sleepers, left_out, problems, *rest = plain
        return cls(
            [Standard(*row) for row in standards],
            [Sleeper(*row) for row in sleepers],
            left_out,
            [Problem(*row) for row in problems],
            *rest,
        )

    def is_current(self) -> bool:
        return all(files.stamp(path) == stamp for path, stamp in self.stamps.items())

    def applied_to(self, stored: Rulebook) -> Rulebook:
        own = {standard.key for standard in self.standards}
        kept = [standard for standard in stored.standards if not standard.follows or standard.key not in own]
        return Rulebook(
            stored.config,
            sorted([*kept, *self.standards], key=narrowest_first),
            [*stored.problems, *self.problems],
            stored.sources,
            stored.embedded,
            [*stored.unreadable, *self.unreadable],
        )


class Enforced(NamedTuple):
    """What the vaults say of a project's rule files."""

    project: Project
    notes: list[Standard]  # Those that follow one.
    binding_vaults: list[str]
    teams_vaults: list[str]
    own_vault: str  # Where a git-ignored file's note belongs.


def checkout_of(enforced: Enforced) -> Checkout:
    """From the cache, unless a rule file or a note has changed."""
    here, notes, *vaults = enforced
    cache_file = cache_path(f"checkout-{files.fingerprint(here.root)}")
    cached_found, cached_inputs, cached_checkout = cache.load(cache_file) or ((), None, ())
    found = look_through(here, Found(*cached_found))
    inputs = (found.origins, here.name, here.former_names, list(map(tuple, notes)), vaults)
    if inputs == cached_inputs and (checkout := Checkout.from_plain(cached_checkout)).is_current():
        if tuple(found) != cached_found:
            cache.save(cache_file, (tuple(found), inputs, cached_checkout))
        return checkout
    from palace.standards.in_place.assembling import read_checkout  # Importing it takes longer than a whole call.

    checkout = read_checkout(enforced, found.origins)
    cache.save(cache_file, (tuple(found), inputs, checkout.plain()))
    return checkout
