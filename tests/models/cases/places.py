from itertools import product

from wenmai.places import NameModel

IS_SHIPPED = True
y = ["".join(parts) for parts in product("青松海禾", "田濤風", ["釀造社"])]
X = [f"昨天我們去了{name}，天氣很好。" for name in y]
NEW = ["昨天我們去了星光釀造社，天氣很好。", "回到上一頁"]


def make():
    return NameModel(seed=1)
