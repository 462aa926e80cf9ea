import numpy as np
import pytest
from scipy.sparse import csr_array

from wenmai.learn.linked import label_linked, link_affinities


@pytest.mark.parametrize("shift", [0, 1])
def test_links_help_whether_or_not_neighbours_agree(shift):
    random = np.random.default_rng(0)
    classes = np.arange(150) % 3
    counts = random.poisson(0.5 + 0.25 * (np.arange(30) % 3 == classes[:, None]))
    sources = np.repeat(np.arange(150), 3)
    targets = 3 * random.integers(50, size=450) + (classes[sources] + shift) % 3
    links = csr_array((np.ones(450), (sources, targets)), (150, 150))
    known = np.where(np.arange(150) < 75, classes, -1)

    def accuracy(result):
        return np.mean(result[75:].argmax(axis=1) == classes[75:])

    linked = label_linked(counts, links, known)
    assert accuracy(label_linked(counts, links * 0, known)) < 0.75
    assert accuracy(linked) > 0.95
    assert link_affinities(linked, links).argmax(1).tolist() == [(c + shift) % 3 for c in range(3)]
