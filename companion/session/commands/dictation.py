"""Steering a story while it is told."""

from companion.errors import BadInput
from companion.phrases import Command
from companion.ports import Tone
from companion.record.store import Revision
from companion.replies import Unspoken
from companion.session import other_reading, stories
from companion.session.commands.family import Family
from companion.session.session import Response, Session
from companion.session.state import AT_A_STORY, CONFERRING, IN_PLAY, LOBBY, PAUSED, WHILE_DICTATING
from companion.understanding.stories import sentences_of

family = Family("Dictation")
_EMPTY = "There is nothing in this story yet."


@family.control(
    "start story",
    "(start|begin) [the|my] story",
    also=("(here's|here is) (the|my) story",),
    like="I'm ready to tell the story. Start taking this down.",
    modes=AT_A_STORY,
    unprompted_in=AT_A_STORY,
)
def start(session: Session, _: Command) -> Response:
    """Leave out what has been said since the question, and take down the story from here."""
    stories.start(session)
    return Response([Unspoken("Listening.")], asks="nothing", tone=Tone.LISTENING)


@family.control(
    "end story",
    "end (the|of|my) story",
    "(i'm|we're) done",
    "that's it",
    also=(
        "[i am|we are|i'm|we're|i've|all] (done|finished) "
        "[with (it|that|this|(the|my) story|(this|that) (one|story|part|bit|scene))]",
        "(that's|that is) (it|all|the end|the story|my story|everything|about it) [for this "
        "(one|story)]",
        "(that's|that is) all (i have|i got|i've got|we have|we got|we've got|(i|we) have got) "
        "[for (this|that) [one]]",
        "(that's|that is) (me|us) (done|finished)",
        "[that's|that is] the end [of (the|my) (story|scene|answer)]",
        "(finish|close|stop) [the|my] story",
        "[the|my|that|this] (story|story's|stories|story is) (over|done|finished)",
        "(i|i've|i have) finished (my|the) story",
        "(that's|that is) (pretty much|basically|about) (it|all)",
        "(that's|that is) (it|all) (from|for) (me|us)",
        "(that's|that is) the whole (story|thing)",
        "(okay|ok|right) (what happens next|what's next)",
        "(that's (it|all)|i'm done|we're done|done) [so] (what happens next|what's next|what now)",
        "leave (it|the story) (there|at that)",
        "nothing (more|else) to (add|say)",
        "that was (it|all|the end [of (the|my) story]|the story|my story)",
    ),
    like="""That's the end of my story. That's all I have to say. I've finished telling it. I
        have nothing more to add. That will do for this one. Save that entry. We can end the
        story there. That's it for this part. I'm finished with my answer. That wraps it up.
        And that's where it ends. That's me finished. Finish this journal entry. Wrap up
        this entry. Bring this tale to a close.""",
    keywords=(
        "end the story",
        "this story",
        "my story",
        "done",
        "finished",
        "thats it",
        "thats all",
        "the end",
        "end it",
    ),
    modes=AT_A_STORY,
    unprompted_in=AT_A_STORY,
)
def end(session: Session, _: Command) -> Response:
    """Keep the story, and go on."""
    stories.keep_held(session)
    with session.campaign.going_on():
        is_empty = not session.campaign.has_open_story()
        # Someone may have told it unheard, or have closed the last story twice.
        state = session.state
        is_meant = state.question.story_started or state.refusal.startswith(_EMPTY)
        if is_empty and session.by_voice and not (is_meant or session.prompt.takes_commands):
            raise BadInput(f'{_EMPTY} Tell it, or say "skip".')
        response = stories.close(session)
    return response.remarking("There was nothing in that story.") if is_empty else response


@family.control(
    "scratch that",
    also=(
        "(scratch|delete|remove|strike|erase|scrap) (that|it|[the|that] last "
        "(bit|part|line|sentence))",
        "forget (the|that) last (bit|part|line|sentence)",
        "(scratch|delete|remove) the (one|line|sentence) before [that|it] [too|as well]",
    ),
    like="""Take out the last sentence. Get rid of what I just said. Leave that last part out.
        Forget what I just said. Don't write that down. That came out wrong, take it out.
        That wasn't part of the story. Leave that out. Don't put that in the story.
        That wasn't meant for the journal.""",
    unprompted_in=WHILE_DICTATING,
)
def scratch(session: Session, _: Command) -> Response:
    """Drop the last phrase. With no story open, it is `undo`."""
    campaign = session.campaign
    if session.state.held and session.mode is CONFERRING:
        session.state.drop_held(-1)
    elif campaign.log.open_draft() == campaign.position.question and campaign.has_open_story():
        campaign.undo()
    else:
        return Response(campaign.undo())
    return Response(["I have scratched that."], asks="nothing")


@family.control(
    "start over",
    also=(
        "(scratch|delete|scrap) (all [of] that|it all|everything|the whole thing)",
        "[let me] (start|begin) [the names] (over|again)",
    ),
    like="Throw this story away and let me tell it again. Take it from the top.",
    modes=AT_A_STORY | {LOBBY},
    unprompted_in=WHILE_DICTATING,
)
def start_over(session: Session, _: Command) -> Response:
    """Drop the story so far or, before play, the players' names."""
    if session.mode is LOBBY:
        return Response(session.lobby.without(*session.lobby.names), asks="whole")
    campaign = session.campaign
    campaign.log.gather()
    phrases = campaign.log.entries.answering(campaign.underlying_question)
    if not (session.state.release() or phrases):
        raise BadInput(_EMPTY)
    step = campaign.new_step()
    step.revisions += [Revision(each.id, "live", False) for each in phrases]
    step.label = "starting the story again" if phrases else ""
    campaign.store(step)
    return Response(["The story is empty again."], asks="whole")


@family.control(
    "keep that",
    also=("keep (it|that in|that as (story|the story))", "that was (story|part of the story)"),
    like="That wasn't a command. Put that in the story. I meant that for the journal.",
    modes=IN_PLAY | {PAUSED},
    unprompted_in=AT_A_STORY | {PAUSED},
)
def keep(session: Session, _: Command) -> Response:
    """Make story of the last line, and take back what it did as a command."""
    line = session.state.not_kept
    if line:
        return other_reading.keep(session, line)
    if session.mode is PAUSED:
        raise BadInput(PAUSED.refusal)
    if not session.state.held:
        raise BadInput("Everything that you told is already kept.")
    stories.keep_held(session)
    return Response(['It is kept. Add to it, or say "end story".'], tone=Tone.SAVED)


@family.control(
    "read that back",
    "read it back",
    also=(
        "read [me] [back] (what i have|what i've got|the story|my story) [so far]",
        "read (that|it) back to (me|us)",
    ),
    like="""What have I said so far? Read me what you wrote down. Let me hear my story. Read my
        story back to me. Read my entry from the top. Let's hear that paragraph.""",
    unprompted_in=WHILE_DICTATING,
    keywords=("read",),
)
def read_back(session: Session, _: Command) -> Response:
    """Hear the story so far."""
    story = session.campaign.last_story() or "Nothing has been kept yet."
    held = ['I am holding what has been said since. "End story" keeps it.']
    return Response([story, *(held if session.state.held else ())])


@family.control(
    "read the last line",
    also=("read [me] [back] (the|my) last (line|sentence|bit|thing i said) [back] [to me]",),
    like="""What did I just say? What was my last line? What was the last thing I said? Read back
        what I just said. Read me the last sentence.""",
    unprompted_in=WHILE_DICTATING,
    keywords=("read",),
)
def read_last_line(session: Session, command: Command) -> Response:
    """Hear the last sentence that was kept."""
    story, *others = read_back(session, command).parts
    return Response([sentences_of(str(story))[-1], *others])


@family.control(
    "new paragraph", also=("next paragraph",), modes=AT_A_STORY, unprompted_in=WHILE_DICTATING
)
def paragraph(session: Session, _: Command) -> Response:
    """Start a paragraph."""
    session.state.break_paragraph()
    return Response([Unspoken("New paragraph.")], asks="nothing", tone=Tone.SAVED)
