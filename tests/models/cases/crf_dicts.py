from wenmai.crf import CRF

X = [[{"word": "台中", "length": 2.0}, {"word": "下雨", "last": True}]]
y = [["PLACE", "O"]]
NEW = [[{"word": "下雨"}], []]


def make():
    return CRF()
