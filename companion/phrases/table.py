"""The commands of play. Parsing, speech grammars, help and completion all come from here."""

from companion.phrases.model import Phrase

PLAY = (
    Phrase("roll", ("roll {dice}",), "Roll dice.", "DICE", "roll two d six plus one"),
    Phrase(
        "draw",
        ("draw [from] [the] {table} [table]", "roll on [the] {table} [table]"),
        "Draw from a table.",
        "TABLE",
        "draw weather",
    ),
    Phrase(
        "odds of",
        ("odds [of] {dice}", "what are the odds of {dice}"),
        "Say what a roll is likely to give.",
        "DICE",
        "what are the odds of two d six",
    ),
    Phrase("tables", ("(list|show) [the] tables",), "Name the tables.", example="list the tables"),
    Phrase(
        "note",
        ("note", "(make|take) a note [{text}]"),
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
        "resume",
        ("resume (play|the game)", "[back] on the record"),
        "Go on after a pause.",
        example="back on the record",
    ),
    Phrase(
        "dice",
        ("use {dice_mode} dice",),
        "Use the companion's dice, or your own.",
        "auto|physical",
        "use physical dice",
    ),
    Phrase(
        "search",
        ("search for {name}", "search [the] (journal|journals) for {text}"),
        "Find entries, in every campaign.",
        "TEXT",
        "search the journal for lantern",
    ),
    Phrase(
        "export",
        ("export [{format}]", "(export|write) the (chronicle|story)"),
        "Write the chronicle.",
        "[md|html|json]",
        example="export the chronicle",
    ),
    Phrase(
        "help",
        ("help", "what can (i|we) say"),
        "Say what you can do now, or explain one command.",
        "[COMMAND]",
        example="what can I say",
    ),
    Phrase(
        "quit",
        ("exit", "quit the game", "save and quit"),
        "Leave. Everything is already saved.",
        example="save and quit",
    ),
)

STORY_TOOLS = (
    Phrase(
        "ask",
        (
            "ask [the oracle]",
            "(ask|ask the oracle|oracle) {likelihood} [{text}]",
            "ask the oracle {text}",
        ),
        "Ask the oracle for a yes or no: very unlikely, unlikely, even, likely or very likely.",
        "[ODDS] [QUESTION]",
        "ask the oracle, likely",
    ),
    Phrase(
        "idea",
        ("give (me|us) (an|another) idea",),
        "Offer a spark. It is not recorded.",
        example="give me an idea",
    ),
    Phrase(
        "prompt",
        ("[(give me|give us|draw) (a|another)] prompt [[from] [the] {table}]",),
        "Deal a prompt, with no repeats. Any table is a deck.",
        "[DECK]",
        "give me a prompt",
    ),
    Phrase(
        "card",
        ("card", "(draw|deal) [a|another] card", "(draw|deal) {number} (card|cards)"),
        "Draw playing cards.",
        "[COUNT]",
        "draw a card",
    ),
    Phrase(
        "shuffle",
        ("shuffle [the (deck|cards)] [{jokers}]",),
        "Gather the playing cards.",
        "[with jokers]",
        "shuffle the deck",
    ),
    Phrase(
        "add",
        ("add {number} to ({counter}|{name})", "add {number} {counter}"),
        "Raise a counter, or start one.",
        "N to NAME",
        "add one to supplies",
    ),
    Phrase(
        "take",
        ("(take|subtract|remove) {number} from ({counter}|{name})",),
        "Lower a counter.",
        "N from NAME",
        "take two from supplies",
    ),
    Phrase(
        "set",
        ("set ({counter}|{name}) to {number}",),
        "Set a counter.",
        "NAME to N",
        "set supplies to five",
    ),
    Phrase(
        "clock",
        (
            "clock {name} {number}",
            "(new|start a|make a) clock [called] {name} with {number} segments",
        ),
        "Start a clock: a counter that fills.",
        "NAME SIZE",
        "start a clock called winter with six segments",
    ),
    Phrase(
        "tick",
        ("(tick|advance) ({counter}|{name})", "(tick|advance) the {counter} clock"),
        "Fill one segment of a clock.",
        "NAME",
        "advance the winter clock",
    ),
    Phrase(
        "counters",
        ("(show|list) [the] (counters|clocks)",),
        "Read out the counters and clocks.",
        example="show the counters",
    ),
    Phrase(
        "scene",
        ("scene [{Name}]", "(new|next|start a new) scene [[called] {text}]"),
        "Start a scene.",
        "[TITLE]",
        "new scene, the harbour",
    ),
    Phrase(
        "remember",
        ("remember {Name}", "new (person|character) [called] {name}"),
        "Tell of someone to remember.",
        "NAME[, TEXT]",
        "remember Mara",
    ),
    Phrase(
        "who is",
        ("(who is|who's|who was) ({person}|{name})",),
        "Read back what was told of someone.",
        "NAME",
        "who is Mara?",
    ),
    Phrase(
        "eulogy for",
        ("[a|give a] eulogy for ({person}|{name})",),
        "Record a eulogy.",
        "NAME",
        "eulogy for Mara",
    ),
)

SAFETY = (
    Phrase(
        "x card",
        ("(x|ex) card [please]",),
        "Strike the last passage, and move on.",
        example="x card",
        unprompted=True,
    ),
    Phrase(
        "pause",
        ("pause the game", "off the record"),
        "Store nothing until you resume.",
        example="off the record",
        unprompted=True,
    ),
    Phrase(
        "veil",
        ("veil (that|this)", "use [the] veiled text"),
        "Switch to veiled text.",
        example="veil",
        unprompted=True,
    ),
    Phrase(
        "unveil",
        ("use [the] full text", "lift the veil"),
        "Switch back to the full text.",
        example="lift the veil",
    ),
    Phrase(
        "forget",
        ("forget [that]", "forget (that|the last) entry"),
        "Erase the last story for good, or the passage with that number or those words.",
        "[NUMBER|WORDS]",
        "forget that entry",
        unprompted=True,
    ),
)

CORRECTIONS = (
    Phrase(
        "replace",
        ("replace {name} with {name}",),
        "Correct a word in the last story, or the name just given.",
        "OLD with NEW",
        "replace Cattle with Kettle",
    ),
    Phrase(
        "spell it",
        ("spell that", "(let me|i'll) spell (it|that)"),
        "Give a name or a word letter by letter.",
        example="spell it",
    ),
    Phrase(
        "that was",
        ("that was {player} [speaking]",),
        "Give the last story to another speaker.",
        "PLAYER",
        "that was Bo",
    ),
    Phrase(
        "replay",
        ("replay", "play (that|it) back", "play the eulogy [for {name}]"),
        "Play the last kept recording, or someone's eulogy.",
        "[NAME]",
        "play that back",
    ),
)

VOICE = (
    Phrase("stop", ("stop talking", "be quiet"), "Stop the speech.", example="stop"),
    Phrase(
        "go to sleep",
        ("stop listening",),
        "Hear nothing but the safety words until woken.",
        example="go to sleep",
    ),
    Phrase("wake up", (), "Listen again.", example="wake up"),
    Phrase(
        "slower", ("(speak|talk) (slower|more slowly)",), "Speak more slowly.", example="slower"
    ),
    Phrase("faster", ("(speak|talk) faster",), "Speak faster.", example="faster"),
    Phrase(
        "voice",
        ("(next|another) voice", "change [the|your] voice"),
        "Use the next voice, or the one named.",
        "[NAME]",
        "next voice",
    ),
    Phrase(
        "microphone",
        ("list the microphones", "use microphone {number}"),
        "List the microphones, or choose one.",
        "[NUMBER]",
        "use microphone two",
    ),
    Phrase(
        "speaker",
        ("list the speakers", "use speaker {number}"),
        "List the speakers, or choose one.",
        "[NUMBER]",
        "list the speakers",
    ),
    Phrase(
        "wake word",
        ("(change|set) the wake word to {name}", "new wake word {name}"),
        "Change the wake word.",
        "WORD",
        "change the wake word to sergeant",
    ),
)

COMMANDS = (*PLAY, *STORY_TOOLS, *SAFETY, *CORRECTIONS, *VOICE)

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
