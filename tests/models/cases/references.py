from wenmai.references import ReferenceParser

IS_SHIPPED = True
WORKS = [("Ames", "Salt roads"), ("Brandt", "River mills"), ("Cruz", "Winter tides")] * 3
X = [f"{name}. {title}." for name, title in WORKS]
y = [[(0, len(n), "author"), (len(n) + 2, len(n) + 2 + len(t), "title")] for n, t in WORKS]
NEW = ["Dahl. Harbour towns.", "Engel. Trade winds."]


def make():
    return ReferenceParser(seed=1)
