"""The names inside a corpus's folder, for code that must recognise one without opening it."""

CATALOGUE = "catalogue.sqlite"
DATA = "data"
# A layer's file is named after the file that it derives from, up to this mark.
LAYER_MARK = "+"
