"""Moving about in play."""

from dataclasses import replace

from companion.phrases import Command
from companion.session.commands import counters, help
from companion.session.commands.family import Family
from companion.session.prompts import default_of
from companion.session.session import Response, Session
from companion.session.state import AT_A_STORY, LOBBY, ON_THE_RECORD, PAUSED, WHILE_DICTATING
from companion.session.step import CommandStep
from companion.text import folded, listed

family = Family("Play")
_AWAKE = ON_THE_RECORD | {PAUSED}


@family.control(
    "undo",
    "undo that",
    "take that back",
    say="take that back",
    modes=ON_THE_RECORD,
    unprompted_in=WHILE_DICTATING,
    keywords=("undo", "cancel"),
    also=(
        "go back [one|a step|one step|one more|another step|again]",
        "(undo|cancel) [that|it|this|the last (thing|one|step)]",
        "take (it|that) back",
        "that's (wrong|not right|not what i (said|meant))",
        "oops",
        "never mind",
    ),
    like="""Go back a step. Undo the last thing I did. That was a mistake. I made a mistake.
        Cancel that. I didn't mean that. You misheard me. You got that wrong. You heard that wrong.
        I changed my
        mind. I want to change my answer. Never mind, forget what I asked. Cancel what I
        just asked for. Disregard my last command. Abort that. Don't do that. Reverse what
        you just did. Call it off. Cancel the action. Back to the previous question. I don't
        need that any more. Ignore my request. Put it back how it was. Roll back that last
        change. I take that back. Go back to the names. Take that last one off.""",
)
def undo(session: Session, _: Command) -> Response:
    """Take back the last step."""
    return Response(session.stage.undo())


@family.control(
    "redo",
    "redo that",
    "put that back",
    say="put that back",
    modes=ON_THE_RECORD,
    also=("redo it", "put it back"),
    like="""I do want that after all. Bring back what you undid. Restore what I took back.""",
)
def redo(session: Session, _: Command) -> Response:
    """Put back what was undone."""
    return Response(session.stage.redo())


@family.control(
    "repeat",
    "repeat (that|the question)",
    "say [that] again",
    say="say that again",
    modes=_AWAKE,
    unprompted_in=WHILE_DICTATING,
    keywords=("repeat", "repeated"),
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
        the answer again? I wasn't listening. What did I just roll? Say the options again.
        What did you just tell us? What was the last thing you told me?""",
)
def repeat(session: Session, _: Command) -> Response:
    """Hear the last reply again."""
    return Response(session.last_told, asks="whole")


@family.control(
    "skip",
    "skip (this|that|it)",
    "skip (this|the) (question|story)",
    say="skip this",
    modes=ON_THE_RECORD,
    unprompted_in=AT_A_STORY,
    keywords=("skip",),
    also=(
        "skip (this|that) one",
        "[i] pass [on] [this|that|this one|that one]",
        "next [question]",
        "move on",
        "i've got nothing [pass]",
        "i have nothing to add",
        "nothing to add",
    ),
    like="""I've got nothing for this one. On to the next question. I'd rather not answer this
        one. Skip ahead. I can't think of anything, move on. Leave this one blank. You
        choose for me. Use the default.""",
)
def skip(session: Session, _: Command) -> Response:
    """Pass a story, or take the default."""
    response = session.answer(default_of(session.prompt).text)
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
def hold_on(session: Session, _: Command) -> Response:
    """Take a moment. Nothing changes."""
    return Response(["Take your time."], asks="nothing")


@family.control(
    "did you get that",
    also=(
        "did you get (all that|all of that)",
        "(is|has) (it|this|that|all this|everything|my story) [been|being] saved",
    ),
    called=("are you [still] (there|listening|on)", "can you hear me"),
)
def are_you_there(session: Session, _: Command) -> Response:
    """Hear that it is listening, and whether the story is saved."""
    if session.state.held:
        return Response(['I am listening. "End story" saves what has been said.'], asks="nothing")
    saved = "not everything" if session.campaign.log.is_waiting else "everything"
    return Response([f"I am listening, and {saved} so far is saved."])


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
        "[give (me|us)] help [with] {command}",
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
        options here? What do I say when I'm done?""",
)
def show_help(session: Session, command: Command) -> Response:
    """Say what you can do now, or explain one command. `help all` lists them."""
    if folded(topic := command.argument) in ("all", "everything"):
        return Response(help.on_everything(session))
    return Response(help.on_command(session, topic) if topic else help.for_now(session))


@family.control(
    "quit",
    "exit",
    "quit the game",
    "save and quit",
    say="save and quit",
    modes=_AWAKE,
    unprompted_in=WHILE_DICTATING,
    keywords=("bye", "goodbye", "call it a night", "stop playing", "stop for", "done for tonight"),
    applies=lambda session, _: session.underlying_prompt.id != "eulogy",  # where it is for the dead
    also=(
        "[that's enough for tonight] goodbye",
        "(stop|quit) (playing|here|there) [for (tonight|today|the night)]",
        "call it a (night|day) [here|there]",
        "(that's|this is) a good (place|time|point) to stop [for (tonight|today|the night)]",
        "[(i'm|we're|i am|we are)] (done|finished|stop|stopping|that's all|that's it|that's "
        "enough) for (tonight|today|the night|the day)",
        "end the session",
        "that's (it|all|enough|me|us) [for me] [i'm|we're|and] done for (tonight|today|the night)",
    ),
    like="""Goodbye. Good bye. Bye. Bye bye. Good night. Goodnight. Goodbye, everyone. Toodle-
        oo. Speak to you another day. Talk soon. Have a nice day. That's all for tonight.
        See you later. See you next time. I have to go now. I'm heading off. Farewell. So
        long. Bye, it was nice talking to you. Thanks for the chat. I enjoyed our
        conversation. Catch you later. Until next time. Take care. Have a good evening. I'm
        off to bed. We'll speak again soon. Save the game and close. Wrap it up for today.
        Signing off. Cheerio. Ciao. Adios amigo. It's been a pleasure. I'm out of here. Good
        seeing you. We'll pick this up tomorrow. Peace out. Close the app. Turn yourself
        off. I've got to log off. I'm going to stop now. That's enough for tonight. Let's
        call it a night. I want to stop playing now. We're done for tonight. Good night,
        companion. Goodbye, companion. See you. Cheers, bye for now.""",
)
def leave(session: Session, _: Command) -> Response:
    """Leave. Everything is already saved."""
    if session.mode is LOBBY:
        return Response(["Goodbye."], last=True)
    saved = "Not everything" if session.campaign.log.is_waiting else "Everything"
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
        stats. Where do things stand? Who is playing? Tell me about my character. Which
        numbers have I still got? Who is winning? How is my soldier doing? What's my nickname?
        What round are we on? Who do you have so far?""",
)
def status(session: Session, command: Command) -> Response:
    """Show how things stand."""
    if session.mode is LOBBY:
        players = f" I have {listed(session.lobby.names)}." if session.lobby.names else ""
        return Response([f"No campaign is open yet.{players}"])
    return Response(session.campaign.run(command, _status))


def _status(step: CommandStep, command: Command) -> None:
    step.perform(step.context.game.status(step.position.state, step.board))
    if step.board.counters:
        counters.show(step, command)
