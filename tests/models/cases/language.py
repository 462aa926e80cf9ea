from wenmai.lm import LanguageModel

X = ["the ship left the port", "the sheep ate the grass", "a ship came to port"] * 4
y = None
NEW = ["the ship came", "a sheep sank"]


def make():
    return LanguageModel(order=2, mix="cache,plsa", seed=1)
