"""Renames a player or a character in a whole campaign, as one step that undo can take back."""

from dataclasses import replace
from typing import Any

from companion.errors import BadInput
from companion.games.protocol import Game
from companion.games.seats import clean_name, seated_as
from companion.record.games import game_of
from companion.record.journals.files import journal_files
from companion.record.renaming import Renaming, characters_in
from companion.record.store import Log, NewStep
from companion.session.position import Aside, Position, decode, encode
from companion.text import counted, excerpt, listed

_NAMES_LISTED = 12


class Cast:
    """Everyone who has a name in a campaign, with the players who have left and the dead."""

    def __init__(self, log: Log, game: Game[Any], position: Position) -> None:
        self._log, self._game, self._position = log, game, position
        asked = (aside.prompt.entry for aside in position.asides if aside.prompt.entry)
        self.players = _once(*game.players(position.state), *journal_files(log))
        self._shown = _once(*self.players, *game.names(position.state), *position.board.people)
        self.names = _once(*self._shown, *characters_in((*log.entries.about_anyone(), *asked)))

    def find(self, name: str) -> str | None:
        return seated_as(self.names, name)

    def renamed(self, given: str, new: str) -> tuple[Position, NewStep, str]:
        """The position afterwards, the step that leads to it, and what to tell."""
        old, new = self.find(given), clean_name(new)
        if old is None:  # What was given is not repeated, since it may be a secret.
            known = listed(self._shown[:_NAMES_LISTED], "or")
            raise BadInput(f"Nobody here has that name. Give one such as {known}.")
        if old == new:
            raise BadInput(f"{old} has that name already.")
        if (twin := seated_as(self.players, new)) and twin != old:
            raise BadInput(f"There is already a player called {twin}. Choose another name.")
        self._log.gather()
        renaming = Renaming(old, new, self.names)
        position = self._position_after(renaming)
        step = NewStep(
            "the change of name",
            encode(position),
            revisions=list(renaming.revisions(self._log.entries.even_if_struck())),
            renames={old: new} if old in self.players else {},
        )
        if left := list(renaming.left):
            places = f"{counted(len(left), 'place')} that may not mean them"
            return (
                position,
                step,
                f'{old} is now {new}, except in {places}, such as "{excerpt(left[0], 60)}"',
            )
        return position, step, f"{old} is now {new}, everywhere."

    def _position_after(self, renaming: Renaming) -> Position:
        position, board = self._position, self._position.board
        lists = {name: tuple(map(renaming.name, items)) for name, items in board.lists.items()}
        return replace(
            position,
            state=self._game.renamed(position.state, renaming.old, renaming.new),
            board=replace(board, people=_once(*map(renaming.name, board.people)), lists=lists),
            asides=tuple(_aside_after(renaming, aside) for aside in position.asides),
        )


def rename_outside_play(log: Log, old: str, new: str) -> str:
    with log.claim():
        game = game_of(log)
        _, step, told = Cast(log, game, decode(log.position(), game)).renamed(old, new)
        log.commit(step)
    return told


def _aside_after(renaming: Renaming, aside: Aside) -> Aside:
    def player(name: str | None) -> str | None:
        return name and renaming.name(name)

    prompt = replace(aside.prompt, player=player(aside.prompt.player))
    if isinstance(prompt.words, str):
        prompt = replace(prompt, words=renaming.text(prompt.words))
    if entry := prompt.entry:
        entry = replace(entry, speaker=player(entry.speaker), player=player(entry.player))
        prompt = replace(prompt, entry=renaming.entry(entry))
    arguments = (renaming.name(renaming.text(each)) for each in aside.arguments)
    return replace(aside, arguments=tuple(arguments), prompt=prompt)


def _once(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
