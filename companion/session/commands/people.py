"""People to remember. Every word about them is the players' own."""

import re
from dataclasses import replace

from companion.errors import BadInput
from companion.games.entry import PLACE, THING, Entry, person_key
from companion.games.protocol import Prompt
from companion.games.seats import clean_name
from companion.phrases import Command
from companion.record.store import Stored
from companion.session.commands.family import Family
from companion.session.session import Session
from companion.session.step import CommandStep
from companion.text import counted, excerpt, folded, listed

family = Family("People and turns")
_MOST_PASSAGES = 4


@family.step(
    "remember",
    "remember {Name}",
    "new (person|character) [called] {name}",
    typed=("remember {introduction}",),
    also=(
        "remember [a|the] (character|person) (called|named) {introduction}",
        "remember {introduction}",
        "my character is [called] {Name}",
    ),
    called=("(add|new) [a] [new] (character|person) [called|named] {introduction}",),
    applies=lambda _, command: command.argument[:1].isupper() or "," not in command.argument,
    takes="NAME[, TEXT]",
    say="remember Mara",
    needs=(("name", "What is their name?"),),
    like="""Add a new character. I want to introduce a new person.""",
)
def remember(step: CommandStep, command: Command) -> None:
    """Tell of someone to remember."""
    _remember(step, command, "About", "Who is")


@family.step(
    "remember place",
    "remember (the|a) place [called] {name}",
    typed=("remember place {text}",),
    also=("remember [the|a] place [called] {introduction}", "new place [called] {name}"),
    takes="NAME[, TEXT]",
    say="remember a place called Grey Ford",
    needs=(("name", "What is it called?"),),
)
def remember_place(step: CommandStep, command: Command) -> None:
    """Tell of a place, which does not join the company."""
    _remember(step, command, PLACE, "What is")


@family.step(
    "remember thing",
    "remember (the|a) thing [called] {name}",
    typed=("remember thing {text}",),
    also=("remember [the|a] (thing|item|object) [called] {introduction}",),
    takes="NAME[, TEXT]",
    say="remember a thing called Thorn",
    needs=(("name", "What is it called?"),),
)
def remember_thing(step: CommandStep, command: Command) -> None:
    """The same for a thing."""
    _remember(step, command, THING, "What is")


def _remember(step: CommandStep, command: Command, caption: str, asking: str) -> None:
    name = _name(
        re.split(r"[,:?]|\. (?=He|She|They)| is | was | as ", command.argument)[0], "remember Mara"
    )
    entry = _about(step, name, Entry("note", topic=f"{caption} {name}"))
    if len(command.argument.rstrip(".")) > len(name):
        step.keep(replace(entry, text=command.argument))
    else:
        step.ask(Prompt("person", "story", f"{asking} {name}?", step.speaker, entry=entry))
    step.say(f"I will remember {name}.")
    step.label = f"remembering {name}"


def _is_someone(session: Session, command: Command) -> bool:
    """ "Who is knocking?" is story."""
    name = command.argument
    return not name.islower() or bool(session.campaign.log.entries.mentioning(name))


@family.step(
    "who is",
    "(who is|who's|who was) ({person}|{name})",
    takes="NAME",
    say="who is Mara?",
    applies=_is_someone,
    also=(
        "(tell|remind) (me|us) (about|of) ({person}|{Name})",
        "what do (i|we|you) (know|remember) about ({person}|{Name})",
        "remind (me|us) (who|what|where) {person} (is|was)",
        "(what|where) (is|was) {person}",
        "(who is|who's|who was) ({person}|{Name}) again",
    ),
    like="""What have we got on Mara? Read me my notes on Mara. Refresh my memory on Mara. What
        did I say about Mara? Who was Mara again? When did I last mention Mara?""",
    needs=(("person", "Who do you mean?"),),
)
def who_is(step: CommandStep, command: Command) -> None:
    """Read back what was told of someone."""
    name = _name(command.argument, "who is Mara")
    entries = step.log.entries.mentioning(name)
    if not entries:
        step.say(f"Nobody has told of {name} yet.")
        return
    # Their introduction says who they were, and the latest passages say how things stand.
    first = next((each for each in entries if folded(each.about or "") == folded(name)), entries[0])
    entries = [first, *(each for each in entries if each is not first)]
    chosen = entries[:1] + entries[1:][1 - _MOST_PASSAGES :]
    step.say(*(step.quote(each, _passage(each, name)) for each in chosen))
    if more := len(entries) - len(chosen):
        step.say(f"The journal has {counted(more, 'more passage')} about {name}.")


@family.step(
    "list the names",
    also=("who have (i|we) met [so far]", "(what|who) do you remember [so far]"),
    like="""Who are the characters so far? Which places have I been to? List the people.""",
)
def list_names(step: CommandStep, _: Command) -> None:
    """Name the people, places and things that are remembered."""
    names = step.board.people
    step.say(f"I remember {listed(names)}." if names else 'Nobody yet. Try "remember Mara".')


@family.step(
    "eulogy for",
    "[a|give a] eulogy for ({person}|{name})",
    takes="NAME",
    say="eulogy for Mara",
    needs=(("name", "Who is the eulogy for?"),),
    like="""I want to give a eulogy.""",
)
def eulogy(step: CommandStep, command: Command) -> None:
    """Record a eulogy."""
    name = _name(command.argument, "eulogy for Mara")
    entry = _about(step, name, Entry("eulogy", topic=f"Eulogy for {name}"))
    question = f"Speak for {name}. I will be silent."
    if step.ask(Prompt("eulogy", "story", question, step.speaker, entry=entry)):
        step.say(f"The eulogy for {name} is kept.")
        step.label = f"the eulogy for {name}"


def _name(text: str, example: str) -> str:
    if not text.strip(" .?!"):
        raise BadInput(f"Give a name, such as: {example}.")
    return clean_name(text.strip(" .?!"))


def _about(step: CommandStep, name: str, entry: Entry) -> Entry:
    people = {folded(each): each for each in (name, *step.board.people)}
    name = people[folded(name)]
    if name not in step.board.people:
        step.board = replace(step.board, people=(*step.board.people, name))
    return replace(entry, speaker=step.speaker, about=name, person=person_key(name))


def _passage(entry: Stored, name: str) -> str:
    sentences = re.split(r"(?<=[.!?])\s+", entry.text)
    naming = [sentence for sentence in sentences if folded(name) in folded(sentence)]
    is_about = folded(entry.about or "") == folded(name)
    return excerpt(entry.text if is_about or len(sentences) <= 3 else " ".join(naming), 400)
