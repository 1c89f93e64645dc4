"""The named symbols, and the words in a story that suggest each."""

import re

_SUGGESTED_BY = {
    "letter": "letter note envelope postcard message page paper",
    "boot": "boot shoe sock footprint",
    "candle": "candle lamp lantern vigil wax",
    "helmet": "helmet cap hat",
    "ring": "ring locket necklace bracelet",
    "book": "book diary prayerbook scripture hymnal notebook",
    "cup": "cup mug kettle teapot flask bowl tea",
    "bread": "bread loaf ration biscuit cake supper",
    "photograph": "photograph photo picture portrait drawing",
    "blade": "blade knife sword bayonet razor",
    "flag": "flag banner standard",
    "grave": "grave bury buried burial tomb coffin",
    "star": "star shrine altar icon",
    "flower": "flower petal garden wreath blossom",
    "bell": "bell chime",
    "key": "key lock",
    "tower": "tower fort bunker mill chapel",
    "bridge": "bridge river crossing ford",
    "tree": "tree orchard forest wood",
    "fire": "fire pyre flame ash ashes burn burned",
    "bandage": "bandage wound wounded stretcher hospital splint",
    "flute": "flute whistle song sing music tune",
    "coin": "coin medal token button",
    "stone": "stone cairn carving rock pebble",
}
_SYMBOL_FOR = {word: symbol for symbol, words in _SUGGESTED_BY.items() for word in words.split()}

SYMBOLS = tuple(_SUGGESTED_BY)


def suggest_symbol(story: str) -> str | None:
    for word in re.findall(r"[a-z]+", story.lower()):
        if symbol := _SYMBOL_FOR.get(word) or _SYMBOL_FOR.get(word.removesuffix("s")):
            return symbol
    return None


def symbol_named(answer: str) -> str:
    """'A candle' is the named symbol; any other word is the table's own."""
    word = re.sub(r"^(an?|the) ", "", answer.lower()).rstrip(".!")
    return word if word in SYMBOLS else answer
