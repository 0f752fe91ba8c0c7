"""Two models in Storm's exact engine, or its floats (pip install stormpy==2.0.0).

`radiance` is the mean pulls under Capturing Radiance or, with `pulls`, the chance of having the
items by then. `pig` is the fewest turns on average in solitaire Pig.
"""

import tempfile
from fractions import Fraction

import stormpy

RADIANCE = """dtmc
formula rate = since=89 ? 1 : (since<73 ? 6/1000 : 6/1000 + (since-72)*6/100);
module banner
  since: [0..89]; owed: bool; counter: [0..3] init 1; held: [0..ITEMS];
  [] held<ITEMS & owed -> rate: (since'=0) & (owed'=false) & (held'=held+1) + MISS;
  [] held<ITEMS & !owed & counter=3 -> rate: (since'=0) & (counter'=1) & (held'=held+1) + MISS;
  [] held<ITEMS & !owed & counter<3 ->
    rate/2: (since'=0) & (counter'=max(counter-1,0)) & (held'=held+1)
    + rate/2: (since'=0) & (counter'=counter+1) & (owed'=true) + MISS;
  [] held=ITEMS -> true;
endmodule
rewards held<ITEMS: 1; endrewards
""".replace("MISS", "1-rate: (since'=min(since+1,89))")

PIG = """mdp
module pig
  score: [0..GOAL]; turn: [0..GOAL+5];
  [roll] score+turn<GOAL -> 1/6: (turn'=0) + FACES;
  [hold] score+turn<GOAL & turn>0 -> (score'=score+turn) & (turn'=0);
  [] score+turn>=GOAL -> true;
endmodule
rewards [roll] turn=0: 1; endrewards
""".replace("FACES", " + ".join(f"1/6: (turn'=turn+{face})" for face in range(2, 7)))


def check(text, query, exact):
    with tempfile.NamedTemporaryFile("w", suffix=".pm") as file:
        file.write(text)
        file.flush()
        program = stormpy.parse_prism_program(file.name)
    properties = stormpy.parse_properties(query, program)
    build = stormpy.build_model[stormpy.Rational] if exact else stormpy.build_model
    model = build(program, properties)
    result = stormpy.model_checking(model, properties[0], only_initial_states=True)
    return Fraction(str(result[model.initial_states[0]]).split()[0])


def radiance(items, pulls=None, exact=True):
    query = f"R=? [F held={items}]" if pulls is None else f"P=? [F<={pulls} held={items}]"
    return check(RADIANCE.replace("ITEMS", str(items)), query, exact)


def pig(goal, exact=True):
    return check(PIG.replace("GOAL", str(goal)), f"Rmin=? [F score+turn>={goal}]", exact)
