"""Tables that other programs export as JSON, told apart by their shape."""

from companion.errors import BadInput
from companion.tables.datasworn import read_datasworn
from companion.tables.foundry import read_foundry
from companion.tables.jsonfile import read_objects
from companion.tables.model import Table


def read_json(text: str, name: str) -> list[Table]:
    objects = read_objects(text)
    tables = read_foundry(objects, name) + read_datasworn(objects, name)
    if not tables:
        raise BadInput("This JSON has no Foundry roll table or Datasworn oracle. Export one.")
    return tables
