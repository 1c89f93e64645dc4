"""A short war to export, and ways to read each format back."""

import shutil
import subprocess
import zipfile
from html.parser import HTMLParser

import pytest

MARKUP = '<script src="//x"></script> ![a](b) [c](d) `e` 2*3*4 </p> &amp; "f": #(g) $h$ \\ ]]>'


def play_two_turns(war):
    """Kettle, who is Ana's, dies in the first. Magpie, who is Bo's, loses a Digit in the second."""
    playing = war("Ana,Bo")
    playing.send("1 2 3 4 5 6", "Kettle", "Elias Thorn", "7 7 8 8 9 10", "Magpie", "Oda Marsh")
    playing.send("Mud to the knees.")
    playing.until("dice-count").send("6", "1 2 3 4 5 6")
    playing.until("found").send("A letter in our own script.", "/symbol <b>&")
    playing.until("comrade-name").send("Ladder", "He counted stairs.")
    playing.until("eulogy").send("He held the door.")
    playing.until("scene").send("A frozen canal.")
    playing.until("dice-count").send("1", "7")
    return playing


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.text += text

    def values(self, name):
        return [value for each, value in self.attributes if each == name]


def tool(name):
    return shutil.which(name) or pytest.skip(f"needs {name}: run scripts/test on Linux")


def text_of(path):
    """What a reader sees. The pages of a PDF are parted by form feeds."""
    if path.suffix == ".pdf":
        command = [tool("pdftotext"), "-raw", "-enc", "UTF-8", path, "-"]
        text = subprocess.run(command, capture_output=True, check=True).stdout.decode()
        return text.translate(str.maketrans("‘’“”\n", "''\"\" "))
    if path.suffix == ".epub":
        with zipfile.ZipFile(path) as epub:
            pages = [epub.read(name) for name in epub.namelist() if not name.endswith(".css")]
        return Page(b"".join(pages).decode()).text
    text = path.read_text(encoding="utf-8")
    return Page(text).text if path.suffix == ".html" else text
