"""Gemini CLI."""

import os

from palace.clients.base import Agent, Files, own_folder


class Gemini(Agent):
    name = program = "gemini"
    allows_comments = True
    afterwards = "It gets the server only, with no hooks and nothing pre-approved."

    def files(self, project: str | None) -> Files:
        home = own_folder(project, ".gemini")
        return Files(home, os.path.join(home, "settings.json"))


CLIENT = Gemini()
