"""How to answer the open question, in a sentence."""

from companion.session.session import Session
from companion.session.state import LOBBY
from companion.text import counted, excerpt, listed


def in_words(session: Session, choice: str) -> str:
    """The lobby's choices are a program's names, such as "auto", with the words for people next."""
    wordings = session.prompt.choices.get(choice) if session.mode is LOBBY else None
    return wordings[0] if wordings else excerpt(choice, 60)


def how_to_answer(session: Session) -> str:
    prompt, by_voice = session.prompt, session.controls.listener is not None
    low, high = prompt.span or (0, 0)
    others = f", or say {listed(prompt.choices, 'or')}" if prompt.choices else ""
    match prompt.kind:
        case "choose":
            return f"You can answer {listed((in_words(session, c) for c in prompt.choices), 'or')}."
        case "number":
            return f"Give me a number from {low} to {high}{others}."
        case "roll":
            faces = counted(len(prompt.faces), "face")
            return f'Say "I rolled" and then the {faces} of {prompt.dice}, or say "roll for me".'
        case "card":
            return 'Draw a card and name it, like "queen of spades", or say "deal for me".'
        case "name":
            wanted = "just the name" if prompt.names_someone else "a word or two"
            return f'Give me {wanted}, or say "spell it".' if by_voice else "Give a word or two."
        case "secret" if by_voice and not (prompt.still_secret and session.at_table):
            return f"Give me just the name{others}."
        case "secret":
            return f"Type it, and it stays hidden{others}."
        case "story" if by_voice:
            return 'Tell the story, and say "end story" when you are done.'
        case "story":
            return "Type the story, or press Enter to pass it."
    return 'You can say "export the chronicle", or "goodbye".'
