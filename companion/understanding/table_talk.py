"""Whether a line that is held for a table's story was only said across the table."""

import re

from companion.phrases import Command
from companion.phrases.carriers import cores
from companion.phrases.templates import sentences
from companion.phrases.words import words
from companion.understanding.commands import commands_in
from companion.understanding.context import Context
from companion.understanding.nearest import clauses_of
from companion.understanding.stories import may_be_a_request

# A remark asks, exclaims, or is about someone or something that is present.
_REMARK = re.compile(
    r"(?i)\?|\b(?:i|me|you|that|oh|ooh|wow|ouch|nice|good|guys|thanks|sorry|phone"
    r"|(?:hang|hold) on)\b"
)
_REPLY = re.compile(
    r"(?i)(?:(?:yeah|yes|yep|no|nope|nah|sure)(?: please| thanks)?(?:,(?: [\w'’]+){1,5}){1,3}"
    r"|[\w'’ -]{1,30}, i think)\W*"
)
_ADVICE_OR_LAUGH = re.compile(
    r"(?i)(?:you (?:should|ought to)|why don['’]t you|(?:what if|how about) you|(?:ha ?)+[!,]+"
    r"|sounds (?:just )?like (?:you|your|my)|(?:oh|aw)\W+(?:no\W+)?poor) "
)
_ASIDE = re.compile(r"(?i)(?:hang on|hold on|sorry),")
_LEAST_LIKENESS = 0.43  # of a sentence to some talk, which it must also be more like than any story
_TALK = sentences(  # model-written, as are the stories
    """
    Does anybody want another drink? Who wants tea or coffee? Pass me the crisps. Is there any pizza
    left? The food is here. Shall we order some food? Can I get you a beer? Where's the bathroom?
    Whose phone is that? Is that the doorbell? Has anyone seen my pencil? Hand me those dice. What
    time is it? It's getting late. I've got work in the morning. Oh, that's lovely. That's so sad.
    Oh no, that's grim. That's brilliant. That's creepy. That's horrible. That's a bad idea. I love
    that. I hate that. I like it. Nice one. Good idea. Oh my god. Wow. That's hilarious. Ouch. Poor
    guy. Seriously? You're kidding. Shut up. Thanks, mate. Hang on, let me think. Give me a second,
    guys. What should I say here? Is it my turn? Oh, is that me? You go. Go on then. Any ideas,
    guys? What do you reckon? Do we even have those? Are we allowed to do that? What was the
    question? Is it listening? Did it get that? It didn't beep. Is it supposed to do that? Hang on,
    my phone is going. Sorry, I have to take this call. Hold on, the cat's on the table.
    """
)
_STORY = sentences(
    """
    We share the last of the bread and a cup of cold tea. We drink to the dead. There is no food
    left. It is almost dawn. It is getting dark. The clock has stopped. A bell rings in the village.
    Someone knocks at the door. The radio is silent. I am afraid. I love my country. I hate this
    war. I think of home. I wait. I listen. It is a terrible night. The plan fails. We go on. We
    work until morning. We have nothing left. Nobody answers. Who is out there? Why did we come
    here? A pencil and a letter. A bottle of beer. The smell of coffee. A sad song. Poor soldiers.
    """
)


def sounds_like_talk(line: str, context: Context) -> bool:
    """It advises, answers other talk, calls a player by name, or is a remark as at any table."""
    is_a_reply = context.follows_talk and _REPLY.fullmatch(line)
    if is_a_reply or any(map(_ADVICE_OR_LAUGH.match, cores(line))):
        return True
    if commands_in(line, context.phrases(addressed=True), {})[:1] == [Command("hold on")]:
        return True
    if not (may_be_a_request(line) or _ASIDE.match(line)):
        return False
    players = "|".join(map(re.escape, context.vocabulary.lists.get("player", ())))
    calls = rf"(?i), (?:{players})\W*$|^(?:{players}),|\b(?:{players}),+ (?:can |could |do )?you"
    if players and re.search(calls, line):
        return True
    if not _REMARK.search(line):
        return False
    talk = [each for each in clauses_of(line) if _is_like_talk(each, context)]
    return _is_like_talk(line, context) or 3 * len(words(" ".join(talk))) > 2 * len(words(line))


def _is_like_talk(text: str, context: Context) -> bool:
    talk, story = (max(context.likeness(text, each), default=0) for each in (_TALK, _STORY))
    return talk >= max(_LEAST_LIKENESS, story)
