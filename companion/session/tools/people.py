"""People to remember. Every word about them is the players' own."""

import re
from dataclasses import replace

from companion.errors import BadInput
from companion.games.entry import Entry
from companion.games.protocol import Prompt
from companion.games.seats import clean_name
from companion.phrases import Command
from companion.session.step import CommandStep, MaybeProse
from companion.store import Stored
from companion.text import counted, excerpt, folded

REMEMBERING, EULOGY = "remembering {}", "the eulogy for {}"  # labels, which forget looks for
_MOST_PASSAGES = 4


def key_of(name: str) -> str:
    return f"person {folded(name)}"


def remember(step: CommandStep, command: Command) -> None:
    name = _name(re.split(r"[,:]| is | was | as ", command.argument)[0], "remember Mara")
    entry = _about(step, name, Entry("note", topic=f"About {name}"))
    if len(command.argument.rstrip(".")) > len(name):
        step.keep(replace(entry, text=command.argument))
    else:
        step.ask(Prompt("person", "story", f"Who is {name}?", step.speaker, entry=entry))
    step.say(f"I will remember {name}.")
    step.label = REMEMBERING.format(name)


def who_is(step: CommandStep, command: Command) -> None:
    name = _name(command.argument, "who is Mara")
    entries = step.log.entries.mentioning(name)
    if not entries:
        nothing = f"Nobody has told of {name} yet."
        if name.islower():
            raise MaybeProse(nothing)
        step.say(nothing)
        return
    # The first says who they were, and the latest say how things stand.
    chosen = entries[:1] + entries[1:][1 - _MOST_PASSAGES :]
    step.say(*(step.quote(each, _passage(each, name)) for each in chosen))
    if more := len(entries) - len(chosen):
        step.say(f"The journal has {counted(more, 'more passage')} about {name}.")


def eulogy(step: CommandStep, command: Command) -> None:
    name = _name(command.argument, "eulogy for Mara")
    entry = _about(step, name, Entry("eulogy", topic=f"Eulogy for {name}"))
    question = f"Speak for {name}. I will be silent."
    if step.ask(Prompt("eulogy", "story", question, step.speaker, entry=entry)):
        step.say(f"The eulogy for {name} is kept.")
        step.label = EULOGY.format(name)


def _name(text: str, example: str) -> str:
    if not text.strip(" .?!"):
        raise BadInput(f"Give a name, such as: {example}.")
    return clean_name(text.strip(" .?!"))


def _about(step: CommandStep, name: str, entry: Entry) -> Entry:
    people = {folded(each): each for each in (name, *step.position.people)}
    name = people[folded(name)]
    if name not in step.position.people:
        step.update(people=(*step.position.people, name))
    return replace(entry, speaker=step.speaker, about=name, person=key_of(name))


def _passage(entry: Stored, name: str) -> str:
    sentences = re.split(r"(?<=[.!?])\s+", entry.text)
    naming = [sentence for sentence in sentences if folded(name) in folded(sentence)]
    is_about = folded(entry.about or "") == folded(name)
    return excerpt(entry.text if is_about or len(sentences) <= 3 else " ".join(naming), 400)
