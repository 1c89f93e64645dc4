"""The moments of play at which lines are heard."""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.voice import lines
from companion.cli.idle import idle_context
from companion.cli.listening import FACE, STORY, among, likenesses
from companion.home import Home
from companion.phrases import Vocabulary
from companion.session.state import CONFERRING, DICTATING
from companion.understanding import Context

CHOICES = ("yes", "no", "up", "down", "left", "right", "on", "off", "stop", "go")


def moment(name: str, models: Path) -> Context | None:
    return _moments(models).get(name)


@cache
def _moments(models: Path) -> dict[str, Context]:
    with tempfile.TemporaryDirectory() as empty:  # the user's own tables would change the lines
        home = Home.at(Path(empty))._replace(models=models)
        likeness = likenesses(home)
        table = idle_context(home, likeness)
        dictating = replace(idle_context(home, likeness, DICTATING), wants="story")
        conferring = replace(idle_context(home, likeness, CONFERRING), wants="held story")
    yes_or_no = replace(table.vocabulary, answers=among(["yes", "no"]).vocabulary.answers)
    return {
        "table": table,
        **{word: replace(table, wake_word=word) for word in ("computer", "alexa", "snowboy")},
        "plain story": STORY,
        "face": FACE,
        "choices": among(CHOICES),
        "yes or no": replace(table, vocabulary=yes_or_no, needs_wake=False),
        "story": replace(STORY, vocabulary=Vocabulary(lists={"person": lines.story_names()})),
        "dictating": dictating,
        "dictating alone": replace(dictating, needs_wake=False, is_free_play=True),
        "conferring": conferring,
    }
