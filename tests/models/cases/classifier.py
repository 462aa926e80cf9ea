from wenmai.mining import Classifier

make = Classifier
X = ["球隊贏了比賽", "教練很高興", "the team won", "銀行調高利率", "股票下跌", "the bank lost"]
y = ["sport"] * 3 + ["money"] * 3
NEW = ["利率", "球隊", ""]
