"""Moving about in play, notes, scenes and reports."""

from dataclasses import replace

from companion.errors import BadInput, CompanionError
from companion.games.entry import TOLD, Entry
from companion.games.protocol import Prompt
from companion.games.seats import clean_name
from companion.phrases import Command
from companion.record.chronicle.exports import FORMATS, Options, export
from companion.record.journals.searching import own_paragraphs
from companion.record.store import Store
from companion.record.store.search import search as find
from companion.replies import Unspoken
from companion.session.commands import counters, help
from companion.session.commands.family import Family
from companion.session.evening import Evening, Response
from companion.session.prompts import default_of
from companion.session.state import AT_A_STORY, LOBBY, ON_THE_RECORD, PAUSED, WHILE_DICTATING
from companion.session.step import CommandStep
from companion.text import counted, excerpt, folded, listed

family = Family("Play")
_MATCHES_SAID, _MATCHES_SHOWN = 3, 20
_AWAKE = ON_THE_RECORD | {PAUSED}


@family.control(
    "undo",
    "undo that",
    "take that back",
    say="take that back",
    modes=ON_THE_RECORD,
    unprompted_in=WHILE_DICTATING,
    cues=("undo", "cancel"),
    also=(
        "go back [one|a step|one step]",
        "(undo|cancel) [that|it|this|the last (thing|one|step)]",
        "take (it|that) back",
        "that's (wrong|not right|not what i (said|meant))",
        "oops",
        "never mind",
    ),
    like="""Go back a step. Undo the last thing I did. That was a mistake. I made a mistake.
        Cancel that. I didn't mean that. You misheard me. You got that wrong. I changed my
        mind. I want to change my answer. Never mind, forget what I asked. Cancel what I
        just asked for. Disregard my last command. Abort that. Don't do that. Reverse what
        you just did. Call it off. Cancel the action. Back to the previous question. I don't
        need that any more. Ignore my request. Put it back how it was. Roll back that last
        change. I take that back.""",
)
def undo(evening: Evening, _: Command) -> Response:
    """Take back the last step."""
    return Response(evening.stage.undo())


@family.control(
    "redo",
    "redo that",
    "put that back",
    say="put that back",
    modes=ON_THE_RECORD,
    also=("redo it", "put it back"),
    like="""I do want that after all. Bring back what you undid. Restore what I took back.""",
)
def redo(evening: Evening, _: Command) -> Response:
    """Put back what was undone."""
    return Response(evening.stage.redo())


@family.control(
    "repeat",
    "repeat (that|the question)",
    "say [that] again",
    say="say that again",
    modes=_AWAKE,
    unprompted_in=WHILE_DICTATING,
    cues=("repeat", "repeated"),
    also=(
        "repeat (it|yourself)",
        "say it again",
        "come again",
        "pardon [me]",
        "what",
        "what was (that|the question) [again]",
        "what did you [just] say",
        "i (didn't|did not) (catch|hear|get) (that|you|the question)",
    ),
    like="""Could you say that one more time? I didn't catch what you said. Sorry, I missed
        that. Have that said again. What did you just tell me? One more time. Once more. I
        couldn't hear you, say it again. Ask me the question again. What was the last thing
        you said? Run that by me again. Repeat your last sentence. I need to hear that
        again. I beg your pardon? Excuse me? I didn't understand what you said. Go over that
        again. What were you asking? Tell me that again. What's the question? Huh? What was
        the answer again? I wasn't listening.""",
)
def repeat(evening: Evening, _: Command) -> Response:
    """Hear the last reply again."""
    return Response(evening.last_told, asks="whole")


@family.control(
    "skip",
    "skip (this|that|it)",
    "skip (this|the) (question|story)",
    say="skip this",
    modes=ON_THE_RECORD,
    unprompted_in=AT_A_STORY,
    cues=("skip",),
    also=(
        "skip (this|that) one",
        "[i] pass [on] [this|that|this one|that one]",
        "next [question]",
        "move on",
        "i've got nothing",
        "i have nothing to add",
        "nothing to add",
    ),
    like="""I've got nothing for this one. On to the next question. I'd rather not answer this
        one. Skip ahead. I can't think of anything, move on. Leave this one blank. You
        choose for me. Use the default.""",
)
def skip(evening: Evening, _: Command) -> Response:
    """Pass a story, or take the default."""
    response = evening.answer(default_of(evening.prompt).text)
    return replace(response, tone=None)


@family.control(
    "hold on",
    also=(
        "(hold on|hang on|wait|give (me|us)|just) (a|one) (second|sec|moment|minute)",
        "(hang on|wait|one (second|sec|moment|minute))",
        "let (me|us) (think|see) [about (it|that)|[for] a (second|moment|minute)]",
    ),
    like="""I need a moment to think. Bear with me. I'm still thinking. Give me a sec to work it
        out.""",
    modes=ON_THE_RECORD,
    unprompted_in=WHILE_DICTATING,
)
def hold_on(evening: Evening, _: Command) -> Response:
    """Take a moment. Nothing changes."""
    return Response(["Take your time."], asks="nothing")


@family.control(
    "help",
    "help",
    "what can (i|we) say",
    typed=("help {command}",),
    takes="[COMMAND]",
    say="what can I say",
    modes=_AWAKE,
    unprompted_in=WHILE_DICTATING,
    also=(
        "help [with] {command}",
        "(i|we) need help",
        "what (do|should) (i|we) (do|say) [now|here|next]",
        "what are (my|our|the) (options|choices)",
        "what can you do",
    ),
    like="""Help me. What can you do? What am I supposed to do here? How does this work? I don't
        know what to say to you. What kind of things can I ask you? What commands do you
        understand? What are you capable of? List your features. What can you help with?
        Which topics do you know about? How do I use you? What sort of requests can you
        handle? Tell me what you're good for. What questions can you answer? I'm confused,
        explain it. What are your abilities? What do you know how to do? What am I allowed
        to ask? What subjects can we talk about? What does that mean? How do I answer?
        Explain the rules. What do you know about? Walk me through the basics. What are my
        options here?""",
)
def show_help(evening: Evening, command: Command) -> Response:
    """Say what you can do now, or explain one command. `help all` lists them."""
    if folded(topic := command.argument) in ("all", "everything"):
        return Response(help.on_everything(evening))
    return Response(help.on_command(evening, topic) if topic else help.for_now(evening))


@family.control(
    "quit",
    "exit",
    "quit the game",
    "save and quit",
    say="save and quit",
    modes=_AWAKE,
    unprompted_in=WHILE_DICTATING,
    cues=("bye", "goodbye"),
    also=(
        "(stop|quit) (playing|here|there) [for (tonight|today|the night)]",
        "call it a (night|day)",
        "[(i'm|we're|i am|we are)] (done|finished|stop|stopping|that's all|that's it|that's "
        "enough) for (tonight|today|the night|the day)",
        "end the session",
    ),
    like="""Goodbye. Good bye. Bye. Bye bye. Good night. Goodnight. Goodbye, everyone. Toodle-
        oo. Speak to you another day. Talk soon. Have a nice day. That's all for tonight.
        See you later. See you next time. I have to go now. I'm heading off. Farewell. So
        long. Bye, it was nice talking to you. Thanks for the chat. I enjoyed our
        conversation. Catch you later. Until next time. Take care. Have a good evening. I'm
        off to bed. We'll speak again soon. Save the game and close. Wrap it up for today.
        Signing off. Cheerio. Ciao. Adios amigo. It's been a pleasure. I'm out of here. Good
        seeing you. We'll pick this up tomorrow. Peace out. Close the app. Turn yourself
        off. I've got to log off. I'm going to stop now. That's enough for tonight.""",
)
def leave(evening: Evening, _: Command) -> Response:
    """Leave. Everything is already saved."""
    if evening.mode is LOBBY:
        return Response(["Goodbye."], last=True)
    saved = "Not everything" if evening.campaign.log.is_waiting else "Everything"
    return Response([f"{saved} is saved. Goodbye."], last=True)


@family.control(
    "status",
    "show [me] [the|my] (status|record)",
    "how do (we|things) stand",
    say="how do we stand",
    modes=_AWAKE,
    also=("how (am i|are we) doing", "(read|what's) (my|the|our) (record|status)"),
    like="""How am I doing? What's my score? What was my number? How many lives do I have left?
        What are my digits? What's my serial number? What were the digits again? Read me my
        stats. Where do things stand? Tell me about my character.""",
)
def status(evening: Evening, command: Command) -> Response:
    """Show how things stand."""
    if evening.mode is LOBBY:
        return Response(["No campaign is open yet."])
    return Response(evening.campaign.run(command, _status))


@family.step(
    "scene",
    "scene [{Name}]",
    "(new|next|start a new) scene [[called] {text}]",
    typed=("scene {title}",),
    takes="[TITLE]",
    say="new scene, the harbour",
    like="""Start the next scene. Cut to a new scene. Begin a new chapter. Time for a scene
        change. Put a scene break here.""",
    also=("(start|begin) a [new] scene called {text}",),
    cues=("new scene", "next scene"),
)
def scene(step: CommandStep, command: Command) -> None:
    """Start a scene."""
    step.update(scenes=step.position.scenes + 1)
    title = command.argument.rstrip(".")
    number = f"Scene {step.position.scenes}"
    step.announce(Entry("heading", f"{number}: {clean_name(title)}" if title else number))
    step.label = "the new scene"


@family.step(
    "note",
    "note",
    "(make|take) a note [{text}]",
    typed=("note {text}",),
    takes="TEXT",
    say="make a note",
    like="""Write this down. I want to jot something down. Add a note to the journal. Leave a
        memo. Write a reminder.""",
    also=(
        "note to self {text}",
        "(jot|note) down [that] {text}",
        "(make|keep|take|leave) a note (that|saying) {text}",
    ),
    cues=("a note",),
)
def note(step: CommandStep, command: Command) -> None:
    """Add a note to the journal."""
    entry = Entry("note", command.argument, "A note", step.speaker)
    if command.argument:
        step.keep(entry)
    elif not step.ask(Prompt("note", "story", "What is the note?", step.speaker, entry=entry)):
        step.say("No note was made.")
        return
    step.say("I have noted that.")
    step.label = "the note"


def _status(step: CommandStep, command: Command) -> None:
    step.perform(step.setting.game.status(step.position.state, step.board))
    if step.board.counters:
        counters.show(step, command)


@family.step(
    "recap",
    "give (me|us) a recap",
    "where were we",
    say="where were we",
    also=("where was i",),
    like="""What happened last time? Catch me up. Remind me of the story so far. Sum up what has
        happened. Where did we leave off? What's happened so far? Sum up the story for me.
        Remind me what's been going on. Go over the main events. Bring me up to speed. Give
        me a summary.""",
    cues=("recap", "summary"),
)
def recap(step: CommandStep, _: Command) -> None:
    """Hear what happened last."""
    entries = step.log.entries
    heading, story = entries.last(["heading"]), entries.last(TOLD)
    facts = entries.last(["event", "roll", "arrival", "death", "mark"], limit=2)
    for entry in sorted([*heading, *story, *facts], key=lambda entry: entry.id):
        if entry.kind in TOLD:
            step.say(step.quote(entry, excerpt(entry.text)))
        else:
            step.say(entry.text)
    if not step.parts:
        step.say("Nothing has happened yet.")


@family.step(
    "search",
    "search for {name}",
    "search [the] (journal|journals) for {text}",
    typed=("search {title}",),
    takes="TEXT",
    say="search the journal for lantern",
    needs=(("text", "What shall I search for?"),),
    like="""Find something in the journal. Search my notes.""",
)
def search(step: CommandStep, command: Command) -> None:
    """Find entries, in every campaign."""
    wanted = command.argument.strip(" .?")
    own = list(own_paragraphs(Store(step.log.db, step.log.database).logs()))
    matches = find(step.log.db, wanted or command.argument, own=own)
    matches = [match for match in matches if match.entry.id not in step.log.entries.hidden]
    matches.sort(key=lambda match: match.campaign != step.log.campaign.name)
    step.say(
        f"I found {counted(len(matches), 'entry', 'entries')}." if matches else "I found nothing."
    )
    for place, match in enumerate(matches[:_MATCHES_SHOWN]):
        where = "" if match.campaign == step.log.campaign.name else f"In {match.campaign}: "
        text = where + match.passage(wanted)
        step.say(text if place < _MATCHES_SAID else Unspoken(text))


@family.step(
    "dice",
    "use {dice_mode} dice",
    typed=("dice {dice_mode}",),
    takes="auto|physical",
    say="use physical dice",
    also=("(switch|change) to {dice_mode} dice",),
)
def choose_dice(step: CommandStep, command: Command) -> None:
    """Use the companion's dice, or your own."""
    mode = folded(command.argument)
    if mode not in ("auto", "physical"):
        raise BadInput("The dice are auto, which I roll, or physical, which you roll.")
    step.update(physical_dice=mode == "physical")
    step.say("You roll the dice." if mode == "physical" else "I will roll the dice.")
    step.label = "the change of dice"


@family.step(
    "cards",
    "use {dice_mode} cards",
    typed=("cards {dice_mode}",),
    takes="auto|physical",
    say="use physical cards",
)
def choose_cards(step: CommandStep, command: Command) -> None:
    """Use the companion's playing cards, or your own."""
    mode = folded(command.argument)
    if mode not in ("auto", "physical"):
        raise BadInput("The cards are auto, which I deal, or physical, which you draw.")
    step.update(physical_cards=mode == "physical")
    step.say("You draw the cards." if mode == "physical" else "I will deal the cards.")
    step.label = "the change of cards"


@family.step(
    "export",
    "export [{format}]",
    "(export|write) the (chronicle|story)",
    takes="[FORMAT]",
    say="export the chronicle",
    like="""Make the book. Write up the story as a file. Export the journal. Save the chronicle
        as a document.""",
)
def export_chronicle(step: CommandStep, command: Command) -> None:
    """Write the chronicle, as md, html, json, epub, pdf or lonelog."""
    kind = folded(command.argument) or "md"
    if kind not in FORMATS:
        raise BadInput(f"The chronicle can be written as {listed(FORMATS, 'or')}.")
    try:
        path = export(step.log, options=Options(kind))
    except CompanionError as error:  # A missing library must not end the evening.
        raise BadInput(str(error)) from error
    step.say("The chronicle is written.", Unspoken(str(path)))
