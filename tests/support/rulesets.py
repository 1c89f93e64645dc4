"""A small invented ruleset and an expansion of it, in Datasworn's form."""

import json


def move(name, *conditions, roll="action_roll", text=""):
    outcomes = {
        "strong_hit": {"text": f"On a __strong hit__, {name} goes well. Take +1 momentum."},
        "weak_hit": {"text": "Choose one.\n\n  * Lose time\n  * [Bail](id:tide/moves/sea/bail)"},
        "miss": {"text": "It fails.\n\n{{table:tide/oracles/sea/mishap}}"},
    }
    return {
        "name": name,
        "roll_type": roll,
        "text": text or f"When __you {name.lower()}__, roll.",
        "trigger": {"conditions": list(conditions)},
        "outcomes": None if roll == "no_roll" else outcomes,
    }


def rolling(*names, method="player_choice"):
    kinds = {"hull": "condition_meter"}
    options = [{"using": kinds.get(n, "stat"), kinds.get(n, "stat"): n} for n in names]
    return {"method": method, "roll_options": options}


def oracle(key, name, *rows):
    numbered = [{"min": n, "max": n, "text": text} for n, text in enumerate(rows, 1)]
    return {"_id": key, "name": name, "dice": f"1d{len(rows)}", "rows": numbered}


def collection(name, *members):
    return {"name": name, "contents": {each["name"].lower(): each for each in members}}


def ruleset():
    otter = {
        "_id": "tide/assets/crew/otter",
        "name": "Otter",
        "requirement": "It follows the boat.",
        "abilities": [
            {"name": "Diver", "enabled": True, "text": "It finds what sank."},
            {
                "name": "Sentry",
                "text": "It wakes you.",
                "moves": {"w": move("Whistle", rolling("nerve"))},
            },
            {"name": "Thief", "text": "It brings you fish."},
        ],
        "controls": {"pluck": {"label": "pluck", "field_type": "condition_meter", "max": 3}},
    }
    impacts = {"soaked": {"label": "soaked"}, "lame": {"label": "lame"}, "lost": {"label": "lost"}}
    return {
        "_id": "tide",
        "type": "ruleset",
        "title": "Low Tide Rulebook",
        "authors": [{"name": "An Invented Author"}],
        "license": "https://creativecommons.org/licenses/by/4.0",
        "rules": {
            "stats": {"nerve": {"label": "nerve"}, "craft": {"label": "craft"}},
            "condition_meters": {"hull": {"label": "hull", "min": 0, "max": 4, "value": 4}},
            "impacts": {"troubles": {"contents": impacts}},
            "special_tracks": {"renown": {"label": "renown"}},
        },
        "moves": {
            "sea": collection(
                "Sea Moves",
                move("Brave the Water", rolling("nerve"), rolling("craft")),
                move("Bail", rolling("craft", "hull", method="highest")),
                move("Strike", rolling("nerve")),
                move("Pause", rolling("nerve")),
                move("Keep Your Word", roll="progress_roll"),
                move("Retire", {"roll_options": [{"using": "renown_track"}]}, roll="special_track"),
                move("Drift", roll="no_roll", text="When __you drift__, <b>wait</b>."),
            )
        },
        "assets": {"crew": collection("Crew", otter)},
        "oracles": {
            "sea": collection(
                "Sea Oracles",
                oracle("tide/oracles/sea/mishap", "Mishap", "A leak", "A lost oar"),
                oracle("tide/oracles/sea/action", "Action", "Moor"),
                oracle("tide/oracles/sea/theme", "Theme", "Salt"),
            ),
            "names": collection(
                "Boat Names", oracle("a", "Table A", "Tern"), oracle("b", "Table B", "Skua")
            ),
        },
    }


def expansion():
    return {
        "_id": "caves",
        "type": "expansion",
        "ruleset": "tide",
        "title": "Sea Caves",
        "rules": {"special_tracks": {"depth": {"label": "depth"}}},
        "moves": {"caves": collection("Cave Moves", move("Go Under", rolling("craft")))},
        "oracles": {"caves": collection("Cave Oracles", oracle("c", "Theme", "Echo"))},
    }


def saved(path, package):
    path.write_text(json.dumps(package, indent=1), encoding="utf-8")
    return path
