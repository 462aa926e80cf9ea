import wenmai

IS_SHIPPED = True
X = [["我住", "台中"], ["今天", "下雨"], ["他", "住", "台北"]] * 4
y = None
NEW = ["我住台中", "", "今天下雨了"]


def make():
    return wenmai.Segmenter(epochs=5)
