"""A team that shares a vault through a bare repository."""

from box import snapshot, write

NOTE = "---\nai_binding: required\n---\n- Never run `pip`.\n\n- two\n\n- three\n\n- four\n"


class Team:
    """A bare repository, a teammate's plain clone, and the user's vault `team`."""

    def __init__(self, box, *options):
        self.box, self.remote, self.theirs, self.mine = (
            box,
            box.root / "team.git",
            box.root / "theirs",
            box.root / "mine",
        )
        box.git("init", "-q", "--bare", self.remote)
        box.git("clone", "-q", self.remote, self.theirs)
        box.git("config", "user.name", "Teammate", cwd=self.theirs)
        self.publish("A.md", NOTE)
        box.cli("vault", "add", self.remote, "--alias", "team", "--standards-source", "--path", self.mine, *options)

    def publish(self, path, text):
        (self.theirs / path).unlink() if text is None else write(self.theirs / path, text)
        self.box.commit(self.theirs)
        self.box.git("push", "-q", "origin", "HEAD", cwd=self.theirs)

    def shared(self):
        self.box.git("pull", "-q", cwd=self.theirs)
        return notes(self.theirs)


def notes(folder):
    return {name: data.decode() for name, data in snapshot(folder).items() if not name.startswith(".git/")}
