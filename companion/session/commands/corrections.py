"""Putting right what was misheard. Each correction is a revision, and can be undone."""

import re

from companion.errors import BadInput
from companion.games.entry import TOLD
from companion.games.seats import find_player
from companion.phrases import Command
from companion.phrases.spelling import spelt
from companion.record.store import Revision, Stored
from companion.replies import Recording
from companion.session.answering import correct, take_spelled
from companion.session.commands.family import Family
from companion.session.prompts import FREE_TEXT
from companion.session.renaming import Cast
from companion.session.session import Response, Session
from companion.session.state import LOBBY, ON_THE_RECORD, WHILE_DICTATING
from companion.session.step import CommandStep
from companion.text import folded
from companion.understanding.meanings import FollowUp
from companion.understanding.names import with_capitals

family = Family("Corrections")
# Each stands for the name that was last remembered.
NEWEST = ("that place", "the place", "that person", "that character", "the character")
_STORIES_BACK = 3
_WHOSE_NAME = re.compile(r"(?i)['’]s (?:nick)?name$")


def old_and_new(command: Command) -> tuple[str, str]:
    given = command.arguments
    if len(given) == 1:
        given = tuple(re.split(r"\s+with\s+", given[0], maxsplit=1, flags=re.IGNORECASE))
    if len(given) != 2:
        raise BadInput("Give both, such as: replace Cattle with Kettle.")
    return given[0], given[1]


def whole_words(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)


def _last_written(session: Session) -> str:
    """The last name, the last stories, the lists and the cast."""
    texts = [session.stage.last_name, *(() if session.lobby.campaign else session.lobby.answers)]
    if campaign := session.lobby.campaign:
        stories = campaign.log.entries.last(TOLD, _STORIES_BACK)
        texts += [campaign.story_so_far(), *(each.text for each in stories)]
        texts += [item for items in campaign.position.board.lists.values() for item in items]
        texts += Cast(campaign.log, campaign.context.game, campaign.position).names
    return "\n".join(texts)


def _is_there(session: Session, command: Command) -> bool:
    """ "Replace fear with hope" is story, unless "fear" has just been written."""
    if len(command.arguments) != 2:
        return True
    old = _WHOSE_NAME.sub("", command.arguments[0])
    written = _last_written(session)
    if session.by_voice and not whole_words(old).search(written):
        from companion.phrases.phonetics import homophones  # slow to load

        return any(whole_words(each).search(written) for each in homophones(old.lower()))
    return bool(whole_words(old).search(written))


@family.control(
    "replace",
    "replace {name} with {name}",
    typed=("replace {text} with {text}",),
    takes="OLD with NEW",
    say="replace Cattle with Kettle",
    modes=ON_THE_RECORD,
    unprompted_in=WHILE_DICTATING,
    applies=_is_there,
    also=("(change|correct) {name} to {name}",),
    called=(
        "{name} should be {name}",
        "instead of {name} (put|write|say|it's) {name}",
        "(swap|switch) {name} (for|with|to) {name}",
    ),
)
def replace_words(session: Session, command: Command) -> Response:
    """Correct a word in the last story or a list, or a character's name everywhere."""
    old, new = old_and_new(command)
    old, is_a_renaming = _WHOSE_NAME.subn("", old)
    written = _last_written(session)
    if session.by_voice:
        old, new = _as_written(session, old, new, written)
    name, count = whole_words(old).subn(lambda _: new, session.stage.last_name)
    if count:
        return correct(session, name)
    if session.mode is LOBBY and whole_words(old).search(written):
        answers = [whole_words(old).sub(lambda _: new, each) for each in session.lobby.answers]
        return Response([f"{old} is now {new}.", *session.lobby.go_on(answers)], asks="whole")
    if is_a_renaming:
        return Response(session.campaign.run(Command("rename", (old, new))))
    return Response(session.campaign.run(Command("replace", (old, new)), _replace_in_stories))


def _as_written(session: Session, old: str, new: str, written: str) -> tuple[str, str]:
    """Spoken, the old word may be misheard this time, and a new name lacks its capital."""
    if not whole_words(old).search(written):
        from companion.phrases.phonetics import known_name  # slow to load

        old = known_name(old, re.findall(r"\w+(?:-\w+)*", written)) or old
    places = whole_words(old).findall(written)
    if not (places and all(each[0].isupper() for each in places)):
        return old, new
    if folded(old) == folded(new):
        raise BadInput(f"I heard {old} both times. Say {session.addressed('spell it')}.")
    return old, with_capitals(new)


@family.step(
    "rename",
    "rename ({player}|{person}) (to|as) {name}",
    typed=("rename {text} to {text}",),
    also=("change (my|his|her|their|the) {own_name} to {name}",),
    called=(
        "(rename|change the name of) {newest} (to|as) {name}",
        "{newest} is [actually|really] called {name}",
        "change the name [of] ({player}|{person}) to {name}",
    ),
    takes="OLD to NEW",
    say="rename Bo to Beau",
)
def rename(step: CommandStep, command: Command) -> None:
    """Give a player or a character another name, everywhere."""
    entry = step.game_prompt.entry
    own = {"name": step.player or step.speaker, "nickname": entry.about if entry else None}
    own |= dict.fromkeys(NEWEST, step.board.people[-1] if step.board.people else None)
    if command.arguments[1:] and (whose := own.get(command.arguments[0])):
        command = Command(command.name, (whose, with_capitals(command.arguments[1])))
    given, cast = " to ".join(command.arguments), _cast(step)
    gaps = re.finditer(r"\s+to\s+", given, re.IGNORECASE)  # A name may have "to" in it.
    readings = [(given[: gap.start()], given[gap.end() :]) for gap in gaps]
    if not readings:
        raise BadInput("Give both, such as: rename Cattle to Kettle.")
    _rename(step, cast, *max(readings, key=lambda reading: bool(cast.find(reading[0]))))


def _cast(step: CommandStep) -> Cast:
    return Cast(step.log, step.context.game, step.position)


def _rename(step: CommandStep, cast: Cast, old: str, new: str) -> None:
    step.position, made, told = cast.renamed(old, new)
    step.label, step.revisions, step.renames = made.label, list(made.revisions), made.renames
    step.say(told)


@family.control(
    "unseat",
    "remove [player] {seated}",
    takes="NAME",
    say="remove Bo",
    modes=ON_THE_RECORD,
    applies=lambda session, _: session.mode is LOBBY,
    also=(
        "(remove|delete|drop|take|get rid of) [the] [name|player] {seated} [(off|from) [the list]]",
        "{seated} (isn't|is not) (playing|here|a player)",
        "(there's|there is) (no|nobody called|no one called) {seated}",
    ),
)
def unseat(session: Session, command: Command) -> Response:
    """Before play, take a name off the list of players."""
    if session.mode is not LOBBY:
        raise BadInput('Play has begun. Say "remove player" and their name.')
    name = find_player(session.lobby.names, command.argument)
    return Response([f"{name} is off the list.", *session.lobby.without(name)], asks="whole")


@family.control(
    "spell it",
    "spell that",
    "(let me|i'll) spell (it|that)",
    modes=ON_THE_RECORD,
    unprompted_in=WHILE_DICTATING,
    applies=lambda _, command: not command.argument or spelt(command.argument) is not None,
    also=("([his|her|their|my|the] name is|it's|that's) (spelled|spelt) {text}",),
    like="""Let me spell that for you. I'll give it to you letter by letter. You spelled it
        wrong.""",
)
def spell(session: Session, command: Command) -> Response:
    """Give a name or a word letter by letter."""
    name = session.stage.last_name
    if not name and session.prompt.kind not in FREE_TEXT:
        raise BadInput("There is no name or story here to spell a word of.")
    if word := spelt(command.argument):
        return take_spelled(session, word)
    question = f"Spell {f'what {name} should be' if name else 'it'}, letter by letter."
    session.state.ask(FollowUp(question, spelling=True))
    return Response([question])


def _replace_in_stories(step: CommandStep, command: Command) -> None:
    old, new = old_and_new(command)
    if _corrects_a_name(step, old, new):
        _rename(step, _cast(step), old, new)
        return
    pattern = whole_words(old)
    entries = [entry for entry in _open_story(step) if pattern.search(entry.text)]
    if not entries:
        step.draft_of = None
        step.log.gather()
        recent = step.log.entries.last(TOLD, _STORIES_BACK)
        entries = [entry for entry in recent if pattern.search(entry.text)][:1]
    if not entries and _replaced_in_a_list(step, old, new):
        return
    if not entries:
        raise BadInput(f'The last stories do not have "{old}". Say "read that back" to hear one.')
    for entry in entries:
        step.revisions.append(Revision(entry.id, "text", pattern.sub(lambda _: new, entry.text)))
    step.say(f"{old} is now {new}.")
    step.label = "the correction"


def _replaced_in_a_list(step: CommandStep, old: str, new: str) -> bool:
    for name, items in step.board.lists.items():
        if item := next(filter(whole_words(old).search, items), None):
            right = whole_words(old).sub(lambda _: new, item)
            step.context.handlers["strike"](step, Command("strike", (item, name)))
            step.context.handlers["put"](step, Command("put", (right, name)))
            return True
    return False


def _corrects_a_name(step: CommandStep, old: str, new: str) -> bool:
    """Not if it puts one known name for another, or means the story's "cattle" and not Cattle."""
    cast = _cast(step)
    name = cast.find(old)
    if name is None or name in cast.players or cast.find(new) not in (None, name):
        return False
    recent = step.log.entries.last(TOLD, _STORIES_BACK)
    return old == name or not any(old in whole_words(old).findall(each.text) for each in recent)


@family.step(
    "that was",
    "that was {player} [speaking]",
    takes="PLAYER",
    say="that was Bo",
    also=("{player} (told|said) that",),
)
def that_was(step: CommandStep, command: Command) -> None:
    """Give the last story to another speaker."""
    player = find_player(step.players, command.argument)
    stories = _open_story(step) or step.log.entries.last(TOLD)
    if not stories:
        raise BadInput("Nothing has been told yet.")
    step.revisions += [Revision(story.id, "speaker", player) for story in stories]
    # The record may say in so many words who spoke.
    for entry in step.log.entries.made_in(stories[0].step or 0):
        if entry.kind == "event" and entry.speaker:
            text = entry.text.replace(entry.speaker, player, 1)
            step.revisions += [
                Revision(entry.id, "speaker", player),
                Revision(entry.id, "text", text),
            ]
    step.say(f"That was {player}.")
    step.label = "the change of speaker"


@family.step(
    "replay",
    "replay",
    "play (that|it) back",
    "play the eulogy [for {name}]",
    typed=("replay ({person}|{Name})",),
    takes="[NAME]",
    say="play that back",
)
def replay(step: CommandStep, command: Command) -> None:
    """Play the last kept recording, or someone's eulogy."""
    step.log.gather()
    entries = step.log.entries
    if name := folded(command.argument):
        stories = [
            each for each in entries.last(["eulogy"], None) if name in folded(each.about or "")
        ]
    else:
        stories = entries.last(TOLD)
    paths = [entries.recordings.path(story.mark) for story in reversed(stories)]
    step.say(*(Recording(path) for path in paths if path.exists()))
    if not step.parts:
        raise BadInput("There is no recording of that. They are kept only with --keep-audio.")


def _open_story(step: CommandStep) -> list[Stored]:
    """The phrases of a story still being told. A correction to them is one more draft of it."""
    phrases = step.log.entries.answering(step.position.question)
    if phrases:
        step.draft_of = step.position.question
    else:
        step.log.gather()
    return phrases
