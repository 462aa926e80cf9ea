from wenmai.academic import MoveTagger

make, IS_SHIPPED = MoveTagger, True
THINGS = ["tea", "rice", "silk", "salt", "iron", "paper"]
X = [[f"Little is known about {thing}.", f"We propose a model of {thing}."] for thing in THINGS]
y = [["gap", "aim"]] * len(X)
NEW = [["Little is known about wool.", "We propose a survey."], ["We propose a test."], []]
