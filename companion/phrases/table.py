"""The commands of play. Parsing, speech grammars, help and completion all come from here."""

from companion.phrases.model import Phrase

COMMANDS = (
    Phrase("roll", ("roll {dice}",), "Roll dice.", "DICE", "roll two d six plus one"),
    Phrase(
        "draw",
        ("draw [from] [the] {table} [table]", "roll on [the] {table} [table]"),
        "Draw from a table.",
        "TABLE",
        "draw weather",
    ),
    Phrase("tables", ("(list|show) [the] tables",), "Name the tables.", example="list the tables"),
    Phrase(
        "note",
        ("(make|take) a note [{text}]",),
        "Add a note to the journal.",
        "TEXT",
        "make a note",
    ),
    Phrase(
        "undo",
        ("undo that", "take that back"),
        "Take back the last step.",
        example="take that back",
    ),
    Phrase(
        "redo",
        ("redo that", "put that back"),
        "Put back what was undone.",
        example="put that back",
    ),
    Phrase(
        "repeat",
        ("repeat (that|the question)", "say [that] again"),
        "Hear the last reply again.",
        example="say that again",
    ),
    Phrase(
        "skip",
        ("skip (this|that|it)", "skip (this|the) (question|story)"),
        "Pass a story, or take the default.",
        example="skip this",
    ),
    Phrase(
        "status",
        ("show [me] [the|my] (status|record)", "how do (we|things) stand"),
        "Show how things stand.",
        example="how do we stand",
    ),
    Phrase(
        "recap",
        ("give (me|us) a recap", "where were we"),
        "Hear what happened last.",
        example="where were we",
    ),
    Phrase(
        "pause",
        ("pause the game", "off the record"),
        "Store nothing until you resume.",
        example="off the record",
        unprompted=True,
    ),
    Phrase(
        "resume",
        ("resume (play|the game)", "[back] on the record"),
        "Go on after a pause.",
        example="back on the record",
        unprompted=True,
    ),
    Phrase(
        "dice",
        ("use {dice_mode} dice",),
        "Use the companion's dice, or your own.",
        "auto|physical",
        "use physical dice",
    ),
    Phrase(
        "export",
        ("(export|write) the (chronicle|story)",),
        "Write the chronicle.",
        example="export the chronicle",
    ),
    Phrase(
        "help",
        ("what can (i|we) say",),
        "Say what you can do now.",
        example="what can I say",
    ),
    Phrase(
        "quit",
        ("exit", "quit the game", "save and quit"),
        "Leave. Everything is already saved.",
        example="save and quit",
    ),
)

START_STORY = Phrase(
    "start story",
    ("(start|begin) [the|my] story",),
    "Open dictation.",
    example="start story",
    unprompted=True,
)

DICTATION = (
    Phrase(
        "end story",
        ("end (the|of|my) story",),
        "Close dictation and go on.",
        example="end story",
        unprompted=True,
    ),
    Phrase("scratch that", (), "Drop the last phrase.", example="scratch that", unprompted=True),
    Phrase(
        "read that back",
        ("read it back",),
        "Hear the story so far.",
        example="read that back",
        unprompted=True,
    ),
    Phrase("new paragraph", (), "Start a paragraph.", example="new paragraph", unprompted=True),
)
