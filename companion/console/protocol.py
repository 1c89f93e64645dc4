"""`play --json`: one object on one line for each reply."""

import json
import sys

from companion.replies import Reply, Unspoken
from companion.text import printable


class JsonScreen:
    def show(self, reply: Reply) -> None:
        prompt = reply.prompt
        texts = (part for part in reply.parts if isinstance(part, str | Unspoken))
        message = {
            "ok": reply.ok,
            "heard": reply.heard,
            "command": reply.command,
            "said": [part if isinstance(part, str) else part.text for part in texts],
            "prompt": {
                "id": prompt.id,
                "kind": prompt.kind,
                "text": reply.question,
                "player": prompt.player,
                "choices": list(prompt.choices) if prompt.kind == "choose" else [],
                "default": "" if prompt.kind in ("story", "secret") else prompt.default,
                "dice": prompt.dice,
            },
            "state": reply.state,
        }
        print(json.dumps(message), flush=True)

    def notice(self, text: str) -> None:
        print(printable(text), file=sys.stderr, flush=True)
