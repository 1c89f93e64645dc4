"""What lasts from one line to the next: the lobby or the campaign, the mode, the open question.

Nothing here is stored. What must survive a restart is in the campaign.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.phrases import Vocabulary
from companion.ports import Listening, Tone
from companion.replies import Part, Reply
from companion.session import state
from companion.session.campaign import OpenCampaign
from companion.session.controls import Controls
from companion.session.follow_ups import FollowUp, Spelling, with_follow_up
from companion.session.prompts import PAUSED_PROMPT, answers_to
from companion.session.rows import Row, phrases_in
from companion.session.state import Mode
from companion.session.welcome import Welcome

_HINTED_STORIES = 2  # how many story questions of an evening explain dictation


@dataclass(frozen=True)
class Response:
    """What a line did. `Evening.reply` adds the question that follows."""

    parts: Sequence[Part] = ()
    ok: bool = True
    # As needed: a new question is put whole, an old one briefly, and none in the middle of a story.
    asks: Literal["as needed", "whole", "nothing"] = "as needed"
    tone: Tone | None = None
    last: bool = False


@dataclass(frozen=True)
class Question:
    """What is known of the open question. Each new question starts with a new one of these."""

    key: tuple[object, ...] = ()
    # Goes up with every question, also after undo, so that late speech is matched to the right one.
    tag: int = 0
    is_secret: bool = False
    follows_secret: bool = False
    story_started: bool = False
    new_paragraph: bool = False  # the next dictated phrase starts one


@dataclass
class Evening:
    welcome: Welcome
    controls: Controls
    common_rows: Mapping[str, Row]
    fixed_lists: Mapping[str, Sequence[str]]
    question: Question = field(default_factory=Question)
    follow_up: FollowUp | None = None
    asleep: bool = False
    last_told: Sequence[Part] = ()
    hints_left: int = _HINTED_STORIES

    @property
    def stage(self) -> OpenCampaign | Welcome:
        """Whichever takes answers now."""
        return self.welcome.campaign or self.welcome

    @property
    def campaign(self) -> OpenCampaign:
        if self.welcome.campaign is None:
            raise BadInput(state.LOBBY.refusal)
        return self.welcome.campaign

    @property
    def rows(self) -> Mapping[str, Row]:
        return self.common_rows if self.mode is state.LOBBY else self.campaign.setting.rows

    @property
    def at_table(self) -> bool:
        return self.welcome.campaign is not None and len(self.campaign.players) > 1

    @property
    def mode(self) -> Mode:
        if self.welcome.campaign is None:
            return state.LOBBY
        if self.campaign.paused:
            return state.PAUSED
        if self.campaign.standing_prompt.kind != "story":
            return state.PLAYING
        is_started = self.question.story_started or not self.at_table
        return state.DICTATING if is_started else state.CONFERRING

    @property
    def prompt(self) -> Prompt:
        return PAUSED_PROMPT if self.mode is state.PAUSED else self.stage.prompt

    @property
    def mid_story(self) -> bool:
        return self.mode is state.DICTATING and self.campaign.has_open_story()

    def vocabulary(self) -> Vocabulary:
        """Every command, even one that this mode will refuse, and the answers to the question."""
        phrases = [row.phrase for row in self.rows.values()]
        lists = {**self.fixed_lists, "command": list(self.rows)}
        if self.mode is not state.LOBBY:
            lists |= self.campaign.names()
        return Vocabulary(phrases, with_follow_up(answers_to(self.prompt), self.follow_up), lists)

    def listening(self) -> Listening:
        mode = state.ASLEEP if self.asleep else self.mode
        phrases, prompt = phrases_in(mode, self.rows.values()), self.prompt
        wake_word, tag = self.controls.settings.wake_word, self.question.tag
        if mode is state.ASLEEP:
            if not self.at_table:  # where nobody else could be told to wake up
                phrases = tuple(replace(p, unprompted=p.name != "stop") for p in phrases)
            return Listening(tag, Vocabulary(phrases), needs_wake=True, wake_word=wake_word)
        vocabulary = replace(self.vocabulary(), phrases=phrases)
        guards_story = self.mid_story and not prompt.takes_commands
        is_private = prompt.kind == "secret" or mode in (state.PAUSED, state.LOBBY)
        return Listening(
            tag,
            vocabulary,
            self._dictation(),
            needs_wake=self.at_table or mode.is_deaf or guards_story,
            wake_word=wake_word,
            names=tuple(n for slot in ("player", "person") for n in vocabulary.lists.get(slot, ())),
            captions=not is_private and (mode is state.DICTATING or not self.at_table),
        )

    def _dictation(self) -> Literal["name", "spelling", "story"] | None:
        if self.follow_up == Spelling():
            return "spelling"
        if self.mode is state.DICTATING:
            return "story"
        would_be_overheard = self.prompt.still_secret and self.at_table
        return "name" if self.prompt.kind in ("name", "secret") and not would_be_overheard else None

    def answer(self, text: str) -> Response:
        was_story = self.stage.prompt.kind == "story"
        return Response(self.stage.answer(text), tone=Tone.SAVED if was_story else None)

    def correct_last_name(self, name: str) -> Response:
        self.stage.undo()
        try:
            return replace(self.answer(name), asks="whole")
        except BadInput:
            self.stage.redo()
            raise

    def reply(self, response: Response) -> Reply:
        """Call it once for each line."""
        is_new = self.take_up_question()
        asks = response.asks == "whole" or (response.asks == "as needed" and not self.mid_story)
        if response.ok and (response.parts or asks):
            self.last_told = response.parts
        reply = Reply(
            response.parts,
            self.prompt,
            str(self.prompt.words),
            ok=response.ok,
            asks=asks and not self.asleep and self.follow_up is None,
            hint=self._hint() if is_new else "",
            tone=response.tone,
            last=response.last,
        )
        if (campaign := self.welcome.campaign) is None:
            return reply
        question = campaign.wording(self.prompt)
        is_repeated = not is_new and response.asks != "whole"
        reminder = campaign.wording(self.prompt, again=True) if is_repeated else None
        return replace(
            reply,
            parts=[*reply.parts, *campaign.upkeep.take_notices()],
            question=question,
            reminder="" if question in reply.parts else reminder,
            state=campaign.view(),
            beat=campaign.setting.game.beat,
        )

    def take_up_question(self) -> bool:
        """Returns whether it is another question than the last reply put."""
        campaign, prompt, old = self.welcome.campaign, self.stage.prompt, self.question
        key = (
            (campaign.position.question, prompt.kind) if campaign else (len(self.welcome.answers),)
        )
        if key != old.key:
            self.question = Question(key, old.tag + 1, prompt.kind == "secret", old.is_secret)
        return key != old.key

    def _hint(self) -> str:
        if not (self.controls.listener and self.prompt.kind == "story" and self.hints_left):
            return ""
        self.hints_left -= 1
        if self.at_table:
            skip = f"{self.controls.settings.wake_word}, skip"
            return f'Say "start story" when ready and "end story" when done, or "{skip}".'
        return 'Take your time, and say "end story" when you are done. "Skip" passes any story.'
