"""The Theatre of War, in pencil on paper: one SVG with no script, style sheet or outside link."""

import html
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from companion.journal.map_layout import (
    BOTTOM,
    HEIGHT,
    LEFT,
    RIGHT,
    SECTORS,
    STRAIGHT,
    TOP,
    WIDTH,
    Box,
    Layout,
    Mark,
    sector_x,
)
from companion.journal.symbols import SIDE, SYMBOLS
from companion.text import counted, folded, listed, printable

__all__ = ["Mark", "draw_map", "told"]

_PAPER, _PENCIL, _SOFT = "#f6f0e1", "#35322e", "#6f685c"
_BLUE, _RED = "#2c4a68", "#8f3428"
_FONTS = "'Iowan Old Style','Palatino Linotype',Palatino,Georgia,serif"
_LARGEST_SYMBOL, _LARGEST_WORD, _LARGEST_NUMBER = 52, 24, 19
_ROOM_FOR_A_NUMBER = 27
_LONGEST_WORD, _LONGEST_TITLE = 24, 70

_NOW = f'stroke="{_PENCIL}" stroke-width="3"'
_FIRST = f'stroke="{_SOFT}" stroke-width="1" stroke-dasharray="2 7"'
_EARLIER = 'stroke="#7d7566" stroke-width="1.1"'
_WON, _LOST = 'fill="url(#war-map-won)"', 'fill="url(#war-map-lost)"'

_GRAIN = f"""\
<filter id="war-map-pencil" filterUnits="userSpaceOnUse" x="0" y="0" width="{WIDTH}" \
height="{HEIGHT}">
<feTurbulence type="fractalNoise" baseFrequency=".022" numOctaves="2" seed="4"/>
<feDisplacementMap in="SourceGraphic" scale="3.5" xChannelSelector="R" yChannelSelector="G" \
result="wavering"/>
<feTurbulence type="fractalNoise" baseFrequency=".8" seed="9"/>
<feColorMatrix values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1.5 0 0 0 .15"/>
<feComposite in="wavering" operator="in"/>
</filter>
<radialGradient id="war-map-age" r=".75">
<stop offset=".55" stop-color="#b89b5e" stop-opacity="0"/>
<stop offset="1" stop-color="#b89b5e" stop-opacity=".26"/>
</radialGradient>"""


def draw_map(marks: Sequence[Mark], title: str) -> str:
    """The map after these turns, oldest first."""
    layout = Layout(marks)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
            f'font-family="{_FONTS}" text-anchor="middle" fill="none" '
            'stroke-linecap="round" stroke-linejoin="round">',
            f"<title>{_escaped(title)}</title>",
            f"<desc>{_description(marks)}</desc>",
            f"<defs>{_GRAIN}{_hatching('won', _BLUE, 38)}{_hatching('lost', _RED, -38)}</defs>",
            *_sheet(title, len(marks)),
            '<g filter="url(#war-map-pencil)">',
            *_lines(marks, layout),
            "</g>",
            *(_mark(mark, box) for mark, box in layout.boxes()),
            *_key(marks),
            "</svg>\n",
        ]
    )


def told(mark: Mark) -> str:
    move = f"Turn {mark.turn}, sector {mark.sector}, {'won' if mark.advance else 'lost'}"
    return f"{move}: {mark.symbol}" if mark.symbol.strip() else move


def _description(marks: Sequence[Mark]) -> str:
    if not marks:
        return "The Theatre of War before the first turn: a straight front line."
    return (
        f"The Theatre of War after {counted(len(marks), 'turn')}. From left to right, the sectors "
        f"stand at {listed(marks[-1].front)} steps towards the Enemy."
    )


def _hatching(name: str, colour: str, angle: int) -> str:
    return (
        f'<pattern id="war-map-{name}" width="6" height="6" patternUnits="userSpaceOnUse" '
        f'patternTransform="rotate({angle})"><path d="M0 0H6V6H0Z" fill="{colour}" opacity=".05"/>'
        f'<path d="M3 -1V7" stroke="{colour}" opacity=".17"/></pattern>'
    )


def _sheet(title: str, turns: int) -> Iterator[str]:
    for fill in (_PAPER, "url(#war-map-age)"):
        yield f'<rect width="{WIDTH}" height="{HEIGHT}" fill="{fill}"/>'
    heading = _shortened(title, _LONGEST_TITLE)
    size = min(40, 660 / _ems(heading))
    yield _text(heading, LEFT, 60, size, _PENCIL, 'text-anchor="start" font-style="italic"')
    when = f"after {counted(turns, 'turn')}" if turns else "before the first turn"
    label = 'class="label"'  # which the chronicle enlarges on a phone
    corner = f'{label} text-anchor="end" font-style="italic"'
    yield _text(when.capitalize(), RIGHT, 60, 24, _SOFT, corner)
    yield _text("THE ENEMY", WIDTH / 2, TOP - 22, 22, _RED, f'{label} letter-spacing="7"')
    yield _text("OUR SIDE", WIDTH / 2, BOTTOM + 80, 22, _BLUE, f'{label} letter-spacing="7"')
    for sector in range(1, SECTORS + 1):
        yield _text(str(sector), sector_x(sector), BOTTOM + 36, 26, _SOFT, label)


def _lines(marks: Sequence[Mark], layout: Layout) -> Iterator[str]:
    borders = "".join(f"M{sector_x(n + 0.5):.0f} {TOP - 8}V{BOTTOM + 28}" for n in range(10))
    yield f'<path d="{borders}" stroke="{_SOFT}" opacity=".14"/>'
    yield f'<path d="M{LEFT} 76H{RIGHT}M{LEFT} 792H{RIGHT}" stroke="{_SOFT}" opacity=".7"/>'
    fronts = [STRAIGHT, *(mark.front for mark in marks)]
    now, start = layout.curve(fronts[-1]), layout.y[0]
    # An inner <svg> clips without an id, which two maps on one page would have to share.
    for fill, top in ((_WON, start - HEIGHT), (_LOST, start)):
        yield (
            f'<svg y="{top:.1f}" width="{WIDTH}" height="{HEIGHT}" '
            f'viewBox="0 {top:.1f} {WIDTH} {HEIGHT}">'
            f'<path d="{now}V{start:.1f}H{LEFT}Z" {fill}/></svg>'
        )
    yield f'<path d="M{LEFT} {start:.1f}H{RIGHT}" {_FIRST}/>'
    # Of each earlier line, only the stretch that the next turn moved: the rest is drawn later.
    stretches = {
        layout.curve(front, mark.sector - 1, mark.sector + 1): index / len(marks)
        for index, (front, mark) in enumerate(zip(fronts, marks, strict=False), 1)
    }
    for path, recency in stretches.items():
        yield f'<path d="{path}" {_EARLIER} opacity="{0.18 + 0.32 * recency:.2f}"/>'
    yield f'<path d="{now}" {_NOW}/>'
    yield f'<path d="{now}" stroke="{_PENCIL}" opacity=".45" transform="translate(1.5 2)"/>'


def _mark(mark: Mark, box: Box) -> str:
    colour = _BLUE if mark.advance else _RED
    numbered = min(box.width, box.height) >= _ROOM_FOR_A_NUMBER
    figures = min(_LARGEST_NUMBER, max(9.5, min(box.width, box.height) / 3.6)) * numbered
    size = min(box.width * 0.9, box.height - 1.15 * figures, _LARGEST_SYMBOL)
    number = ""
    if numbered:
        # The arrow says which way the turn went, for those who cannot tell the colours apart.
        label = f"{mark.turn}{'↑' if mark.advance else '↓'}"
        number = _text(label, box.x, box.y + size / 2 + 0.4 * figures, figures, colour)
        box = box._replace(y=box.y - figures / 2, height=size)
    word = _shortened(mark.symbol, _LONGEST_WORD)
    if folded(word) in SYMBOLS:
        tilt = mark.turn * 7 % 13 - 6
        drawing = _symbol(folded(word), box.x, box.y, size, colour, tilt)
    elif word:
        drawing = _word(word, box, colour)
    else:
        drawing = f'<circle cx="{box.x:.1f}" cy="{box.y:.1f}" r="{size / 10:.2f}" fill="{colour}"/>'
    return f"<g><title>{_escaped(told(mark))}</title>{drawing}{number}</g>"


def _symbol(name: str, x: float, y: float, size: float, colour: str, tilt: int = 0) -> str:
    return (
        f'<path d="{SYMBOLS[name]}" stroke="{colour}" stroke-width="{1.05 if size > 30 else 1.3}" '
        f'transform="translate({x:.1f} {y:.1f}) rotate({tilt}) scale({size / SIDE:.3f}) '
        f'translate(-{SIDE // 2} -{SIDE // 2})"/>'
    )


def _word(word: str, box: Box, colour: str) -> str:
    def size_of(lines: list[str]) -> float:
        return min(_LARGEST_WORD, box.height / len(lines) / 1.1, box.width / max(map(_ems, lines)))

    wrapped = textwrap.wrap(word, max(8, len(word) * 2 // 3), break_long_words=False)
    lines = max([word], wrapped, key=size_of)
    size = size_of(lines)
    first = box.y + size * (0.3 - 0.55 * (len(lines) - 1))
    return "".join(
        _text(line, box.x, first + 1.1 * size * index, size, colour, 'font-style="italic"')
        for index, line in enumerate(lines)
    )


def _key(marks: Sequence[Mark]) -> Iterator[str]:
    stroke, patch = "q9 -7 18 0t18 0", "m0 -7h36v14h-36z"
    samples = [
        ("the front now", stroke, _NOW),
        ("earlier lines", stroke, f'{_EARLIER} opacity=".6"'),
        ("where it began", "h36", _FIRST),
        ("ground won ↑", patch, f'{_WON} stroke="{_BLUE}" stroke-width=".6"'),
        ("ground lost ↓", patch, f'{_LOST} stroke="{_RED}" stroke-width=".6"'),
    ]
    for index, (meaning, path, look) in enumerate(samples):
        x = LEFT + 10 + index * 218
        yield f'<path d="M{x} 820{path}" {look}/>'
        yield _text(meaning, x + 45, 826, 20, _SOFT, 'text-anchor="start" font-style="italic"')
    used = {folded(mark.symbol) for mark in marks}
    names = [name for name in SYMBOLS if name in used]
    spacing = min(116, (RIGHT - LEFT) / max(len(names), 1))
    size = min(19, spacing / max(map(_ems, names), default=1))
    for index, name in enumerate(names):
        centre = WIDTH / 2 + (index - (len(names) - 1) / 2) * spacing
        yield _symbol(name, centre, 862, min(30, spacing * 0.8), _SOFT)
        yield _text(name, centre, 898, size, _SOFT, 'font-style="italic"')


def _text(words: str, x: float, y: float, size: float, colour: str, more: str = "") -> str:
    look = f'font-size="{size:.1f}" fill="{colour}" {more}'.strip()
    return f'<text x="{x:.1f}" y="{y:.1f}" {look}>{_escaped(words)}</text>'


def _ems(words: str) -> float:
    """A generous guess at the width, since the viewer chooses the font."""
    wide = (c.isupper() or c in "mw" or unicodedata.east_asian_width(c) in "WF" for c in words)
    return sum(1.0 if is_wide else 0.54 for is_wide in wide) or 1


def _shortened(words: str, longest: int) -> str:
    words = " ".join(words.split())
    return words if len(words) <= longest else f"{words[: longest - 1].rstrip()}…"


def _escaped(words: str) -> str:
    # XML has no way to write the last two code points of the plane.
    legal = printable(" ".join(words.split())).replace("\ufffe", "").replace("\uffff", "")
    return html.escape(legal)
