"""Turns a document's sections into a program. It goes on past a fault, to report them all."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from companion.errors import BadInput
from companion.games.script.document import Block, Items, Line, Section, Span, lines_in
from companion.games.script.piles import Pile, has_rows, is_part_of_table, read_pile
from companion.games.script.program import Deck, Program
from companion.games.script.rules import PLAYS_A_ROW, QUESTIONS, Option, Rule, nearest, read_rule
from companion.games.script.values import NAME, Node, as_written, name_key, plain, walk, with_blanks
from companion.phrases.words import spoken
from companion.tables.formats.markup import template
from companion.tables.keys import split_dice
from companion.tables.model import Fault, Table

FindTable = Callable[[str], Table]  # among the user's; BadInput says why there is none

_TAKE_WORDS = (*QUESTIONS, "chapter", "or", "veiled")
_BRANCHES = ("if", "else if", "else")
_BOLD = re.compile(r"(\*\*|__)(.{1,500}?)\1(?![*_])", re.DOTALL)
_COMMAND = "command: "
_ARGUMENT = re.compile(rf" \{{({NAME})\}}$")


class Compiler:
    def __init__(
        self, program: Program, sections: Sequence[Section], find_table: FindTable
    ) -> None:
        self.program = program
        self.unreadable: list[str] = []  # such a rule may have been meant to define a name
        self._sections = sections
        self._find_table = find_table
        self._home = ""
        self._read: dict[Span, Rule] = {}
        self._meanings: dict[tuple[str, ...], str] = {}  # the command that some words mean
        self._headings: dict[str, int] = {}  # each section's place
        for place, section in enumerate(sections):
            first = self._headings.setdefault(name_key(section.heading), place)
            if first != place and section.heading:
                sentence = f'Line {sections[first].number} has the heading "{section.heading}" too.'
                self._fault(section.number, f"{sentence} Give one of them another name.")
        for place, section in enumerate(sections):  # "Rumours (d4):" may be called Rumours
            self._headings.setdefault(name_key(split_dice(section.heading)[0].rstrip(":")), place)

    def compile(self, ready: Mapping[str, Pile]) -> None:
        """`ready` has tables that are not among the sections."""
        piles, taken = self._piles()
        starts: dict[int, int] = {}
        passages = [place for place in range(len(self._sections)) if place not in taken]
        commands = {place for place in passages if self._is_command(place)}
        for place in (each for each in passages if each not in commands):
            starts[place] = self._passage(self._sections[place])
        self._add(Rule("end"))
        names = (_command_name(self._sections[place]) for place in commands)
        self._meanings = {spoken(name): name for name in names}
        for place in sorted(commands):
            starts[place] = self._command(self._sections[place])
            self._add(Rule("end"))
        for key, pile in {**piles, **ready}.items():
            self._deck(key, pile)
        self._add(Rule("end"))
        for rule in self.program.rules:
            if rule.passage:
                self._link_passage(rule, starts)
            for name, line in _tables_named(rule):
                self._link_table(name, line)

    def _is_command(self, place: int) -> bool:
        return name_key(self._sections[place].heading).startswith(_COMMAND)

    def _command(self, section: Section) -> int:
        """The lines under its heading that start with `or` reword it, and are not played."""
        name = _command_name(section)
        if not re.fullmatch(r"[^\W\d_]+( [^\W\d_]+){0,5}", name):
            self._fault(section.number, "Name a command with one to six words, all of letters.")
        opening = list(takewhile(self._starts_with_or, section.blocks))
        played = replace(section, blocks=section.blocks[len(opening) :])
        if opening and not played.blocks:
            sentence = "This command has nothing to play."
            self._fault(section.number, f"{sentence} Put an empty line after its examples.")
        self.program.examples[name] = tuple(self._examples(name, opening))
        self.program.commands[name], self._home = self._here, name_key(section.heading)
        if argument := _ARGUMENT.search(name_key(section.heading)):
            self.program.arguments[name] = argument[1]
            self._add(Rule("given", section.number, section.number, name, argument[1]))
        self._passage(played)
        return self.program.commands[name]

    def _starts_with_or(self, block: Block) -> bool:
        firsts = [next(line.parts(), "") for line in lines_in([block])]
        return {self._rule(p).verb if isinstance(p, Span) else "say" for p in firsts} == {"or"}

    def _examples(self, command: str, blocks: Sequence[Block]) -> Iterator[str]:
        for rule in (rule for line in lines_in(blocks) for rule in self._as_read(line)):
            example = as_written(rule.words or plain("")).strip(' ,;"“”')
            said = spoken(example)
            if rule.verb != "or":
                sentence = "A line of examples holds only `or` and words."
                self._fault(rule.line, f"{sentence} Put an empty line before this rule.")
                return
            if not said:
                self._fault(rule.line, "This needs an example after it, like `or` let's rest.")
            elif "{" in example:
                self._fault(rule.line, "An example is never filled in. Write it without braces.")
            elif (other := self._meanings.setdefault(said, command)) != command:
                self._fault(rule.line, f'"{example}" means "{other}" already. Reword it.')
            else:
                yield example

    def _piles(self) -> tuple[dict[str, Pile], set[int]]:
        """The headings that rules use as tables, and the places of the sections in them."""
        lines = [line for section in self._sections for line in lines_in(section.blocks)]
        rules = [self._rule(p) for line in lines for p in line.parts() if isinstance(p, Span)]
        named = [(name_key(name), rule) for rule in rules for name, _ in _tables_named(rule)]
        named = [(key, rule) for key, rule in named if key in self._headings]
        rolled = {self._headings[key] for key, rule in named if rule.verb == "draw"}
        by_place, taken = {}, set[int]()
        for place in dict.fromkeys(self._headings[key] for key, _ in named):
            sections = self._table_sections(place)
            by_place[place] = read_pile(sections, place in rolled)
            taken.update(range(place, place + len(sections)))
        return {key: by_place[self._headings[key]] for key, _ in named}, taken

    def _table_sections(self, place: int) -> list[Section]:
        """With no rows of its own, a table is made of the headings under it."""
        own = self._sections[place]
        following = (self._sections[at] for at in range(place + 1, len(self._sections)))
        under = takewhile(lambda each: each.level > own.level, following)
        return [own] if has_rows(own) else [own, *takewhile(is_part_of_table, under)]

    def _passage(self, section: Section) -> int:
        self._home = name_key(section.heading)
        return self._body(section.blocks)

    def _body(self, blocks: Sequence[Block]) -> int:
        start = self._here
        self._blocks(blocks)
        if self._here == start:  # So that repeating it counts towards the limit on rules.
            self._add(Rule("say"))
        self._add(Rule("back"))
        return start

    def _deck(self, key: str, pile: Pile) -> None:
        table, decks = pile.table, self.program.decks
        if twin := next((deck for deck in decks.values() if deck.table is table), None):
            decks[key] = twin
            return
        self._home = name_key(table.name)
        self.program.faults += table.faults
        self.program.warnings += table.warnings
        rows = {(row.line, row.template): row for row in table.every_row}
        decks[key] = Deck(table, {each: self._body(pile.blocks(row)) for each, row in rows.items()})

    def _link_passage(self, rule: Rule, starts: Mapping[int, int]) -> None:
        place = self._headings.get(name_key(rule.passage))
        if place is None:
            sentence = f'There is no passage called "{rule.passage}".'
            remedy = self._nearest_heading(rule.passage) or f'Add the heading "## {rule.passage}".'
            self._fault(rule.line, f"{sentence} {remedy}")
        elif place not in starts:
            self._fault(rule.line, f'"{rule.passage}" is a table. Write `draw {rule.passage}`.')
        rule.target = starts.get(-1 if place is None else place, -1)

    def _link_table(self, name: str, line: int) -> None:
        if name_key(name) in self.program.decks:
            return
        try:
            self.program.decks[name_key(name)] = Deck(self._find_table(name), {})
        except BadInput as error:
            reason = " ".join(str(error).split("\n")[:1])
            sentence = f'There is no heading called "{name}".'
            self._fault(line, f"{sentence} {self._nearest_heading(name) or reason}")

    def _nearest_heading(self, name: str) -> str:
        near = nearest(name, (section.heading for section in self._sections))
        return f'Did you mean "{near}"?' if near else ""

    def _blocks(self, blocks: Sequence[Block]) -> None:
        test: Rule | None = None  # the `if` of the line before, which jumps past that line
        exits: list[Rule] = []  # the jumps from each branch to the end of the last
        for line, options in self._with_options(blocks):
            rules = self._rules(line)
            if rules and rules[0].verb in ("else", "else if") and test:
                exits.append(self._add(Rule("jump")))
                test.target = self._here
            else:
                self._land([*exits, test])
                exits = []
            test = self._line(rules, options, follows_if=test is not None)
        self._land([*exits, test])

    def _land(self, jumps: Sequence[Rule | None]) -> None:
        for jump in filter(None, jumps):
            jump.target = self._here

    def _with_options(self, blocks: Sequence[Block]) -> Iterator[tuple[Line, Items | None]]:
        """Each line, with the list after it if that holds its choices."""
        options = None
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if isinstance(block, Line):
                spans = (part for part in block.parts() if isinstance(part, Span))
                chooses = any(self._rule(span).verb == "choose" for span in spans)
                options = following if chooses and isinstance(following, Items) else None
                yield block, options
            elif block is not options:
                for item in block.items:
                    yield from self._with_options(item)

    def _line(self, rules: list[Rule], options: Items | None, follows_if: bool) -> Rule | None:
        """Returns its `if`."""
        branches = [rule for rule in rules if rule.verb in _BRANCHES]
        for extra in branches[1:]:
            self._second_branch(extra)
        if branches and branches[0].verb != "if" and not (follows_if and branches[0] is rules[0]):
            self._stray_else(branches[0])
        for rule in rules:
            if rule.verb != "else":
                self._add(rule)
            if rule.verb == "choose":
                self._choices(rule, options)
                options = None
        tests = [rule for rule in branches if rule.verb != "else"]
        self._land(tests)
        return tests[0] if tests else None

    def _second_branch(self, rule: Rule) -> None:
        sentence = f"A line holds one `if` or `else` at most, and this `{rule.verb}` is a second."
        self._fault(rule.line, f"{sentence} Put an empty line before it, or join them with `and`.")

    def _stray_else(self, rule: Rule) -> None:
        sentence = "This `else` has no `if`."
        self._fault(
            rule.line, f"{sentence} It must start the line straight after one with an `if`."
        )

    def _choices(self, choose: Rule, options: Items | None) -> None:
        if options is None:
            sentence = "This `choose` has no list. Put its choices straight after it, each like"
            self._fault(choose.line, f'{sentence} "- **Go on** What happens."')
        exits, hidden = list[Rule](), list[Node]()
        for item in options.items if options else ():
            first = item[0] if item and isinstance(item[0], Line) else Line(choose.line, "")
            bold = _BOLD.search(first.markdown)
            if not bold or not template(bold[2]) or "\ue000" in bold[2]:
                self._fault(first.number, "This choice needs a label in bold, like **Go on**.")
                self._blocks(item)
                continue
            before = first._replace(text=template(first.markdown[: bold.start()]))
            after = template(first.markdown[bold.end() :]).lstrip(" .,:;-–—")
            condition, rest = self._showing(before, first._replace(text=after), hidden)
            label = with_blanks(template(bold[2]))
            choose.options.append(Option(label, condition, self._here, first.number))
            # It does nothing, but shows the playtest that the choice was taken.
            self._add(Rule("jump", first.number, first.number, target=self._here + 1))
            self._blocks([rest, *item[1:]])
            exits.append(self._add(Rule("jump")))
        self._land([choose, *exits])

    def _showing(self, before: Line, after: Line, hidden: list[Node]) -> tuple[Node | None, Line]:
        """When a choice is shown, and what is left to play of its line.

        `hidden` holds when the choices just above it are not shown, for an `else`.
        """
        whole = before._replace(text=f"{before.text} {after.text}")
        opening = self._rules(before)[:1]
        if not opening or not opening[0].verb.startswith("else"):
            hidden.clear()
        if not opening or opening[0].verb not in _BRANCHES:
            return None, whole
        test, rest = opening[0], whole._replace(text=whole.text.partition("\ue001")[2])
        if test.verb != "if" and not hidden:
            self._stray_else(test)
        for extra in (rule for rule in self._rules(rest) if rule.verb in _BRANCHES):
            self._second_branch(extra)
        condition = Node("and", (*hidden, *test.values))
        hidden[:] = [*hidden, Node("not", test.values)] if test.values else []
        return condition, rest

    def _rules(self, line: Line) -> list[Rule]:
        return self._with_wordings(self._as_read(line))

    def _as_read(self, line: Line) -> list[Rule]:
        """Its words become a question, a title, or a rule that says them."""
        rules: list[Rule] = []
        number = line.number
        for part in line.parts():
            if isinstance(part, Span):
                rules.append(replace(self._rule(part), paragraph=line.number, options=[]))
                number = rules[-1].line
                continue
            if "`" in part and line.has_blanks and "\\`" not in line.markdown:
                self._fault(
                    number, "A backtick here has no partner. Put one at each end of a rule."
                )
            words = with_blanks(part) if line.has_blanks else plain(part)
            if rules and rules[-1].verb in _TAKE_WORDS and rules[-1].words is None:
                rules[-1].words, rules[-1].source = words, f"{rules[-1].source} {part}"
            else:
                continues = any(rule.verb == "say" for rule in rules)
                rules.append(
                    Rule("say", number, line.number, part, words=words, continues=continues)
                )
        return rules

    def _with_wordings(self, rules: list[Rule]) -> list[Rule]:
        """An `or` or a `veiled` becomes part of the rule before it."""
        kept: list[Rule] = []
        for rule in rules:
            if rule.verb == "chapter" and not rule.words:
                self._fault(rule.line, "This needs a title after it, like `chapter` Dawn.")
            if rule.verb not in ("or", "veiled"):
                kept.append(rule)
            elif not kept or kept[-1].words is None:
                sentence = "must come straight after the words that it replaces."
                self._fault(rule.line, f"`{rule.verb}` {sentence}")
            elif rule.verb == "or":
                kept[-1].rewordings += (rule.words or plain(""),)
            else:
                kept[-1].veiled = rule.words or plain("")
        return kept

    def _rule(self, span: Span) -> Rule:
        if span not in self._read:
            try:
                self._read[span] = read_rule(
                    span.text, lambda text: name_key(text) in self._headings
                )
            except BadInput as error:
                self._fault(span.line, str(error))
                self.unreadable.append(name_key(span.text))
                # A stand-in, so that one slip is not reported again as a stray `else`, or a loop.
                is_if = re.match(r"(?i)(else )?if\b", span.text)
                self._read[span] = Rule(is_if[0].lower() if is_if else "ask")
            self._read[span].line = span.line
        return self._read[span]

    @property
    def _here(self) -> int:
        return len(self.program.rules)

    def _add(self, rule: Rule) -> Rule:
        self.program.rules.append(rule)
        self.program.homes.append(self._home)
        return rule

    def _fault(self, line: int, sentence: str) -> None:
        self.program.faults.append(Fault(line, sentence))


def _command_name(section: Section) -> str:
    return _ARGUMENT.sub("", name_key(section.heading).removeprefix(_COMMAND))


def _tables_named(rule: Rule) -> Iterator[tuple[str, int]]:
    if rule.verb in (*PLAYS_A_ROW, "return"):
        yield rule.table, rule.line
    for node, line in rule.nodes():
        yield from ((part.value, line) for part in walk(node) if part.kind == "left")
