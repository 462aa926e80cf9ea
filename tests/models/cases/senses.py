from wenmai.mining import SenseTagger, Use

make = SenseTagger
TEXTS = ["bank of a river", "bank beside the water", "bank that lends", "bank with my money"]
X = [Use("bank", text, 0, 4) for text in TEXTS]
y = ["shore", "shore", "firm", "firm"]
NEW = [Use("bank", "the river bank", 10, 14), Use("line", "a line", 2, 6)]
