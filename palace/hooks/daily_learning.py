"""Start `palace learn` in the background, once a day, in a project where the user has said that it may."""

import subprocess
import sys
import time

from palace.conversation.state import Conversation
from palace.journal import slots


def start_if_due(conversation: Conversation) -> None:
    """It also passes on what the last run had to say."""
    journal = conversation.journal
    scope = conversation.scope
    if news := slots.NEWS_OF_LEARNING.take(journal, scope.name):
        conversation.tell_user(news)
    if conversation.config.learns and slots.LEARNED_TODAY.add(journal, f"{scope.name} {time.strftime('%F')}", True):
        subprocess.Popen(
            [sys.executable, "-P", "-m", "palace", "learn", "--in-background"],
            cwd=scope.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
