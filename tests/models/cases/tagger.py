import wenmai

IS_SHIPPED = True
X = [["they", "fish"], ["the", "fish", "swim"]] * 4
y = [["Pron", "Verb"], ["Det", "Noun", "Verb"]] * 4
NEW = [["the", "fish"], []]


def make():
    return wenmai.Tagger()
