import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

from wenmai import WenmaiError
from wenmai.learn.clustering import METHODS, find_clusters
from wenmai.learn.layout import map_places, merge_tree
from wenmai.learn.mixture import refine_mixture
from wenmai.learn.weighting import tf_idf


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_themes(themed, method):
    assert adjusted_rand_score(themed[1], find_clusters(tf_idf(themed[0]), 4, method).labels) > 0.95


def test_the_number_is_chosen(themed):
    assert find_clusters(tf_idf(themed[0])).labels.max() + 1 == 4


@pytest.mark.parametrize("method", METHODS)
def test_identical_and_lone_rows(method):
    assert not find_clusters(tf_idf(np.ones((6, 3))), method=method).labels.any()
    assert find_clusters(tf_idf(np.ones((1, 3))), method=method).labels.tolist() == [0]
    assert sorted(find_clusters(np.eye(3), 3, method).labels) == [0, 1, 2]


def test_more_clusters_than_rows_are_refused():
    with pytest.raises(WenmaiError, match="Ask for 1 to 3"):
        find_clusters(np.eye(3), 4)


def test_the_mixture_mends_wrong_labels(themed):
    wrong = themed[1].copy()
    wrong[:80] = np.random.default_rng(0).integers(4, size=80)
    assert np.mean(refine_mixture(tf_idf(themed[0]), wrong) == themed[1]) > 0.99


def test_the_tree_is_the_top_of_wards():
    points = np.random.default_rng(0).normal(size=(50, 4))
    whole = linkage(points, "ward")
    labels = fcluster(whole, 6, "maxclust") - 1
    means = np.array([points[labels == label].mean(axis=0) for label in range(6)])
    assert np.allclose(merge_tree(means, np.bincount(labels))[:, 2], whole[-5:, 2])


def test_the_map_keeps_the_distances_of_a_plane():
    flat = np.random.default_rng(0).normal(size=(7, 2)) @ np.eye(2, 5)
    assert np.allclose(pdist(map_places(flat)), pdist(flat), atol=1e-2)
    assert map_places(flat[:1]).tolist() == [[0, 0]]


@pytest.mark.parametrize("method", METHODS)
def test_signed_dense_rows(method):
    random, groups = np.random.default_rng(0), np.arange(200) % 4
    rows = 5 + 3 * random.normal(size=(4, 32))[groups] + random.normal(size=(200, 32))
    for count in 4, None:
        assert adjusted_rand_score(groups, find_clusters(rows, count, method).labels) == 1
    assert not find_clusters(-np.ones((6, 3)), method=method).labels.any()
