import wenmai

IS_SHIPPED = True
X = ["我住台中", "陳雅婷在高雄", "下雨了"] * 4
y = [[("台中", "place", 2, 4)], [("陳雅婷", "person", 0, 3), ("高雄", "place", 4, 6)], []] * 4
NEW = ["陳雅婷住台中", ""]


def make():
    return wenmai.NameFinder()
