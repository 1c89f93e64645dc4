"""What lasts from one line to the next: the lobby or the campaign, the state, the controls.

Nothing here is stored. What must survive a restart is in the campaign.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.phrases import Command
from companion.ports import Tone
from companion.replies import Part, Reply
from companion.session.campaign import OpenCampaign
from companion.session.controls import Controls
from companion.session.lobby import Lobby
from companion.session.prompts import PAUSED_PROMPT
from companion.session.rows import Row
from companion.session.state import CONFERRING, DICTATING, LOBBY, LULL, PAUSED, Mode, State
from companion.understanding.context import Likeness

_HINTED_STORIES = 2  # how many story questions of an evening explain dictation


@dataclass(frozen=True)
class Response:
    """What a line did. `Session.reply` adds the question that follows."""

    parts: Sequence[Part] = ()
    ok: bool = True
    # As needed: a new question is put whole, an old one briefly, and none in the middle of a story.
    asks: Literal["as needed", "whole", "nothing"] = "as needed"
    tone: Tone | None = None
    last: bool = False
    remarks: tuple[str, ...] = ()  # on how the line was taken. They come first, and never again.
    command: Command | None = None  # the one that ran

    def remarking(self, remark: str) -> "Response":
        return replace(self, remarks=(remark, *self.remarks))


@dataclass
class Session:
    lobby: Lobby
    controls: Controls
    common_rows: Mapping[str, Row]
    fixed_lists: Mapping[str, Sequence[str]]
    likeness: Likeness
    state: State = field(default_factory=State)
    by_voice: bool = False  # the line in hand was spoken
    was_speaking: bool = False  # while it was
    last_told: Sequence[Part] = ()
    hints_left: int = _HINTED_STORIES
    knows_wake_word: bool = False

    @property
    def stage(self) -> OpenCampaign | Lobby:
        """Whichever takes answers now."""
        return self.lobby.campaign or self.lobby

    @property
    def campaign(self) -> OpenCampaign:
        if self.lobby.campaign is None:
            raise BadInput(LOBBY.refusal)
        return self.lobby.campaign

    @property
    def rows(self) -> Mapping[str, Row]:
        return self.common_rows if self.mode is LOBBY else self.campaign.context.rows

    @property
    def at_table(self) -> bool:
        return self.lobby.campaign is not None and len(self.campaign.players) > 1

    @property
    def mode(self) -> Mode:
        campaign = self.lobby.campaign
        return self.state.mode(
            in_lobby=campaign is None,
            paused=campaign is not None and campaign.paused,
            at_a_story=self.underlying_prompt.kind == "story",
            at_table=self.at_table,
        )

    @property
    def prompt(self) -> Prompt:
        return PAUSED_PROMPT if self.mode is PAUSED else self.stage.prompt

    @property
    def underlying_prompt(self) -> Prompt:
        campaign = self.lobby.campaign
        return campaign.underlying_prompt if campaign else self.lobby.prompt

    @property
    def mid_story(self) -> bool:
        return self.mode is DICTATING and self.campaign.has_open_story()

    @property
    def lull(self) -> float | None:
        """How long a quiet would be worth hearing of: with words held, or when a game is waiting
        for a story to be closed. That is once an evening, and after any answer of one breath."""
        state = self.state
        if self.mode is CONFERRING:
            is_due = bool(state.held) and not state.was_offered
        else:
            entry, asked = self.prompt.entry, state.question
            is_short = asked.breaths == 1 and not (entry and entry.kind == "eulogy")
            is_due = (is_short and not asked.was_reminded) or not state.was_reminded
            is_due = is_due and self.mid_story and not self.prompt.takes_commands
        return LULL if is_due and not (state.follow_up or state.asleep) else None

    def addressed(self, words: str) -> str:
        """A command in quotes, as it would have to be said now."""
        needs_wake = self.at_table and self.controls.listener
        return f'"{self.controls.settings.wake_word}, {words}"' if needs_wake else f'"{words}"'

    def answer(self, text: str) -> Response:
        was_story = self.stage.prompt.kind == "story"
        return Response(self.stage.answer(text), tone=Tone.SAVED if was_story else None)

    def reply(self, response: Response) -> Reply:
        """Call it once for each line that is answered."""
        is_new, state = self.take_up_question(), self.state
        asks = response.asks == "whole" or (response.asks == "as needed" and not self.mid_story)
        if response.ok and response.asks != "nothing" and (response.parts or is_new):
            self.last_told = response.parts
        reply = Reply(
            [*response.remarks, *response.parts],
            self.prompt,
            str(self.prompt.words),
            ok=response.ok,
            command=str(response.command) if response.command else None,
            asks=asks and not state.asleep and state.follow_up is None,
            hint=self._hint() if is_new else "",
            tone=response.tone,
            last=response.last,
        )
        if (campaign := self.lobby.campaign) is None:
            return reply
        question, reminder = campaign.wording(self.prompt), None
        if self.prompt.is_filler and response.parts and response.asks != "whole":
            reminder = ""  # "Go on" after every roll would be chatter.
        elif not is_new and response.asks != "whole":
            reminder = campaign.wording(self.prompt, again=True)
        return replace(
            reply,
            parts=[*reply.parts, *self._still_open(response), *campaign.upkeep.take_notices()],
            question=question,
            reminder="" if question in reply.parts else reminder,
            state=campaign.view(),
            beat=campaign.context.game.beat,
        )

    def _still_open(self, response: Response) -> list[str]:
        """Someone who rolls during an introduction has probably gone back to their own story."""
        row = self.rows.get(response.command.name) if response.command else None
        is_aside = self.by_voice and self.mid_story and self.campaign.has_waiting_command()
        if not (is_aside and row and row.is_chance and (entry := self.underlying_prompt.entry)):
            return []
        return [f'I am still taking down "{entry.topic}". Say "end story" to leave that.']

    def take_up_question(self) -> bool:
        """Returns whether it is another question than the last reply put."""
        campaign, prompt = self.lobby.campaign, self.stage.prompt
        key = (campaign.position.question, prompt.kind) if campaign else (len(self.lobby.answers),)
        return self.state.take_up_question(key, prompt.kind == "secret")

    def _hint(self) -> str:
        if not self.controls.listener:
            return ""
        hints, wake_word = [], self.controls.settings.wake_word
        if self.at_table and not self.knows_wake_word:
            hints.append(
                "Talk among yourselves as you like. Just answer my questions, and for anything "
                f'else start with "{wake_word}".'
            )
        elif self.prompt.is_filler and not self.knows_wake_word:
            hints.append(
                f'When you want something from me, start with "{wake_word}", so that I never take '
                "it for story."
            )
        self.knows_wake_word = self.knows_wake_word or bool(hints)
        if self.prompt.kind == "story" and not self.hints_left:
            hints += ['End with "end story".'] if self.campaign.has_waiting_command() else []
        elif self.prompt.kind == "story":
            self.hints_left -= 1
            skip = "" if self.prompt.is_filler else ', or "skip" to pass'
            hints.append(f'Take your time, and say "end story" when you are done{skip}.')
            if self.at_table:
                hints.append(
                    'I stay quiet until then. If you talk it over first, say "start story" as the '
                    "story begins."
                )
        return " ".join(hints)
