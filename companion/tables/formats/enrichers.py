"""Foundry's enrichers, such as `@UUID[Item.x]{Lamp}` and `[[/r 2d6]]`, as words, dice and links.

They get copied into every other format too.
"""

import re

from companion.tables.pieces import inline_dice, link

_BRACKETED = r"((?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+)"
_LABEL = r"(?:\{([^{}\n]*+)\})?"
_REFERENCE = re.compile(rf"(?:@(?=[A-Z])|&(?:amp;)?(?=[Rr]eference))(\w++)\[{_BRACKETED}\]{_LABEL}")
_COMMAND = re.compile(rf"\[\[(?:/(\w++)|lookup)(?=[ \]]) *+{_BRACKETED}\]\]{_LABEL}")
_ROLLS = ("r", "roll", "gmr", "gmroll", "br", "blindroll", "sr", "selfroll", "pr", "publicroll")
_RULES = ("check", "damage", "template", "reference", "save")
_DOCUMENT_ID = re.compile(r"[A-Za-z0-9]{16}")
# Settings that say how Foundry shows or applies a rule, not what the rule is.
_SETTING = re.compile(
    r"(?:\w+[=:](?:true|false)|(?:traits|options|format|showDC|name|activity)[=:][^\s|]*)", re.I
)


def without_enrichers(text: str) -> str:
    return _COMMAND.sub(_command, _REFERENCE.sub(_reference, text))


def table_link(target: str, label: str) -> str:
    wanted = target.rpartition(".")[2] or label
    return link(wanted, fallback=label or "another table") if wanted else ""


def _reference(match: re.Match[str]) -> str:
    kind, target, label = match[1], match[2], match[3] or ""
    if kind.lower() in _RULES:
        return label or _words(target)
    last = _SETTING.sub("", target).partition("#")[0].rpartition(".")[2].strip()
    label = label or ("" if _DOCUMENT_ID.match(last) else last)
    if kind == "RollTable" or (kind == "UUID" and "RollTable." in target):
        return table_link(target, re.sub("<[^<>]*>", "", label))
    return label or "(a linked document)"


def _command(match: re.Match[str]) -> str:
    command, formula, label = match[1], match[2].partition("#")[0].strip(), match[3]
    if command not in _ROLLS:
        return label or _words(formula) + (f" {command}" if command in ("save", "check") else "")
    rolled = inline_dice(re.sub(r"\[[^\[\]]*\]", "", formula))
    if label and formula in label:
        return label.replace(formula, rolled, 1)
    return f"{rolled} ({label})" if label else rolled


def _words(rule: str) -> str:
    """'type:reflex|dc:18' reads 'reflex DC 18'."""
    rule = re.sub(r"(?i)\bdc[=:]", "DC ", _SETTING.sub("", rule))
    return " ".join(re.sub(r'\w+[=:]|[\[\]|,"@\\]', " ", rule).split())
