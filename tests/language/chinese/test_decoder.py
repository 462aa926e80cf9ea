import numpy as np

from wenmai import Segmenter
from wenmai.crf.model import TemplateCRF
from wenmai.language.chinese import tags
from wenmai.language.chinese.columns import plain_columns
from wenmai.language.chinese.tags import LabelledSymbols
from wenmai.language.units import NO_RULES, Units
from wenmai.text.codes import pack


def test_published_tags():
    found = LabelledSymbols.of([["反而", "會", "欲速則不達"]]).tags[2:-1]
    assert [tags.NAMES[tag] for tag in found] == "B1 E S B1 B2 B3 M E".split()


def test_the_integer_decoder_follows_the_general_crf(example_rows):
    model = Segmenter().model
    codes, bounds = pack([row["text"] for row in example_rows])
    units = Units.of(codes, bounds)
    crf = TemplateCRF.restored(model.stored.part("plain"))
    path = crf.predict(
        plain_columns(units, model.lexicon), units.bounds, tags.allowed_tags(units.rules)
    )
    expected = units.starts[units.words(tags.STARTS_WORD[path])[0]]
    # Only ties, and the rounding of transitions, may part the two.
    assert (
        len(np.setxor1d(expected, model.cut(codes, bounds, NO_RULES)[0])) <= len(expected) // 1000
    )
