"""The real program in a real terminal, through a private tmux server."""

import shlex
import subprocess
import sys
import time


class Terminal:
    def __init__(self, socket, *arguments):
        self._socket = socket
        program = shlex.join([sys.executable, "-m", "companion", *map(str, arguments)])
        command = f'{program}; echo "exit status $?"; sleep 60'
        self._tmux("new-session", "-d", "-x", "100", "-y", "50", command)

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def enter(self, line, then):
        self._tmux("send-keys", "-l", line)
        self.press("Enter")
        return self.shows(then)

    @property
    def screen(self):
        """With all that has scrolled off it."""
        return self._tmux("capture-pane", "-p", "-J", "-S", "-")

    def shows(self, text):
        for _ in range(600):
            if text in (screen := self.screen):
                return screen
            time.sleep(0.05)
        raise AssertionError(f"{text!r} never appeared on:\n{screen}")

    def close(self):
        self._tmux("kill-server")

    def _tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self._socket, *arguments]
        return subprocess.check_output(command, encoding="utf-8")
