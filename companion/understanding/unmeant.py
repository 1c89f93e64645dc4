"""Model-written sentences that are no command. A line that is most like one of them is none."""

from companion.phrases.templates import sentences
from companion.understanding.context import Context, Line

UNMEANT = sentences(
    """
    What time is it? What's the date today? Set an alarm for seven. Play some music. Order a
    pizza. Call my mother. Send a message to my brother. Turn off the lights. Turn up the heating.
    Tell me a joke. What's your name? Are you a robot? How are you today? Hello there. Thank you.
    Nice one. That's great. Good evening. I love you. Who made you? How old are you? What is the
    capital of Peru? Who won the match last night? How do I bake bread? How tall is that mountain?
    What does this word mean? Tell me about the Roman empire. How fast can a horse run? How loud
    is a jet engine? How much is this coin worth? How do I change a tyre? Can you help me find a
    plumber? What is the balance of my account? Cancel my gym membership. Book me a table for two.
    Is my credit card blocked? Give me a recipe for soup. What's in the news? Recommend a good
    film. Read me my email. How do I get to the station? Translate this into French. What are the
    rules of chess? What's the weather forecast for tomorrow in London? How many points did the
    team score? Write the story for me. Make something up for me. Add milk to my shopping list. I
    don't know. I'm not sure. Maybe. Yes. No. That's right. Okay. Oh no. Oh my god. Pass me the
    crisps. Does anyone want a drink? That was a terrible roll. I rolled badly. What are you
    doing? Where are we going? What do you want? Who are you? What is that? What happened to you?
    Are you all right? Can you hear me? Can you see anything? Look at that. Help me carry this.
    Somebody help us. Come back. Don't leave me. Get down. Run. Let's go. Follow me. Keep moving.
    Hold the line. Stay here. Wait for me. Go home. Stop right there. I'm sorry. I'm tired. I'm
    scared. I'm coming. I'm fine. I can't do this. I don't remember. We have to get out of here.
    We need more time. It's over. It's too late. Nothing happened. A long pause. Break down the
    door. Break the line. Lift her veil. Tell me a story. What have I done? Well done. Are you
    done? It's a long story. Finish them. Over and over. Name your price. Keep your voice down.
    Keep quiet, they'll hear us. Get your head down. Faster, they're gaining. Roll up the map.
    Roll over. Roll call. Draw your sword. Draw the curtains. A card game. A coin in the dust. A
    note on the door. I read the letter. Dice on a table. No idea where we are. Take the rope.
    Give me the rope. I climb the rope. I light the lantern. Mara smiles. I find Mara. Where is
    Mara? Mara, come here. Our supplies are running low. I open my pack. I count the supplies.
    Three days later. Later that night. The next morning. Not a scratch. Two gold coins.
    What does that card mean? What does that roll mean? What's the catch? Forget about Mara.
    My maximum supplies is five. Can I change my mind later?
    """
)
_SMALL_TALK = sentences(
    """
    Does anybody want a drink? Who wants tea or coffee? Pass me the crisps. Is there any pizza left?
    Shall we order some food? Can I get you a beer? There's more in the fridge. I'm starving. I'll
    put the kettle on. Here's your tea. Where's the bathroom? Whose phone is that? Is that the
    doorbell? Has anyone got a pencil? Shove up, I need a chair. Where shall I sit? Take your coat
    off. Shall I shut the window? Turn the light on. How was your day? How was work? Sorry I'm late,
    the traffic was awful. Where did you park? What time is your train? It's pouring outside. Get
    the cat off the table. Is everybody sitting down? Is everyone ready? I brought some snacks.
    """
)
_LEAST_LIKENESS = 0.4


def is_small_talk(line: Line, context: Context) -> bool:
    """Friends settle in while the first questions are asked."""
    likeness = () if line.typed or line.called else context.likeness(line.text, _SMALL_TALK)
    return len(line.text.split()) > 2 and max(likeness, default=0) >= _LEAST_LIKENESS
