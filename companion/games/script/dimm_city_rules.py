"""The rules that a Dimm City file is played by, in the format of any other game file."""

RULES = """
## Setting up

The rules are Chris Bissette's. Each day, a die says how many cards you draw, and then you tell the
day. Some cards make you pull a block from a tower. You lose if it falls, or if you meet all four
kings. Your one hope is the ace of hearts.

`set tower to 100`

`choose` Shall I keep the tower with dice, or have you a real tower?

- **Dice**
- **Real tower** `set real_tower to 1`

## A day

`add 1 to day` `chapter` Day {day}

`roll 1d6 for today's cards as cards` `do A card cards times`

`ask` Tell this day in your journal.

`if tokens > 0` `do Hope`

`go to A day`

## A card

`deal Deck`

## Hope

`roll 1d6 as hope`

`if hope = 6` `take 1 from tokens` Tokens left: {tokens}.

`if tokens = 0` One more pull, and it is over. `do Challenge` `go to Winning`

## Primary Success

`if tokens = 0` `set tokens to 10` You have ten tokens now.
At the end of each day, a six on one die takes one away.

## Failure Counter

`add 1 to kings` `set last_king to card` Kings: {kings} of 4.

`if kings >= 4` `go to Losing`

## Narrative

## Event

## Challenge

`if spared > 0` `take 1 from spared` You are spared this pull.

`else if real_tower = 1` `do Real pull`

`else` `roll {tower}d6=1 as fallen quietly` `take fallen from tower`
You pull from the tower. Dice left: {tower}.

`if tower <= 0` The tower falls. `go to Losing`

## Real pull

`choose` Pull a block, and tell me whether it stands or it fell.

- **It stands**
- **It fell** `set tower to 0`

## skip-damage

`add 1 to spared` You will be spared the next pull.

## return-king

`if kings > 0` `take 1 from kings` `return last_king to Deck` The last king goes back into the deck.

## Winning

`do Win message` `ask` Tell how it ends. `end won`

## Losing

`do Lose message` `ask` Tell how it ends. `end lost`
"""
