from wenmai.academic import Suggester

IS_SHIPPED = True
X = [
    f"{thing} matter to ports. In this paper, we measure {thing.lower()} along the coast."
    for thing in ("Tides", "Waves", "Storms")
]
y = None
NEW = ["In this paper", "Tides mat"]
make = Suggester
