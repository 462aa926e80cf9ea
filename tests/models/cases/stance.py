from wenmai.stance import StanceModel

make = StanceModel
THINGS = ["tram", "bus", "park", "tax"]
X = [f"{opinion} the {thing}" for opinion in ("we love", "we hate", "where is") for thing in THINGS]
y = [label for label in ("pro", "con", "none") for _ in THINGS]
NEW = ["love it", "hate it", " "]
