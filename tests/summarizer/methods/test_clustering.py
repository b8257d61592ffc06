import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

from summarizer.methods import vectors
from summarizer.methods.clustering import cluster_tree, maximum_distance_split, single_link


def at_angles(*degrees):
    radians = np.radians(degrees)
    return sparse.csr_array(np.column_stack([np.cos(radians), np.sin(radians)]))


def nested(cluster):
    return [nested(child) for child in cluster.children] or tuple(cluster.documents)


def together(groups):
    return (np.equal.outer(groups, groups)).tolist()


def random_points(seed):
    points = np.random.default_rng(seed).random((12, 4)) ** 3
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def test_alpha_decides_whether_a_third_centre_is_made():
    # The chord of 44 degrees is 0.53 of the chord of 90.
    points = at_angles(0, 5, 44, 90)
    assert maximum_distance_split(points, 0.8).tolist() == [0, 0, 0, 1]
    assert maximum_distance_split(points, 0.5).tolist() == [0, 0, 2, 1]


def test_clusters_are_split_until_their_documents_are_identical():
    assert nested(cluster_tree(at_angles(0, 10, 90, 90), 0.8)) == [[(0,), (1,)], (2, 3)]


def test_vectors_of_zeros_end_the_recursion():
    tree = cluster_tree(sparse.csr_array((3, 2)), 0.8)
    assert nested(tree) == [(0,), (1,), (2,)]


def test_single_link_follows_a_chain():
    assert single_link(at_angles(0, 90, 40, 20), np.cos(np.radians(20))).tolist() == [0, 1, 0, 0]


@settings(max_examples=25)
@given(st.integers(0, 1000), st.floats(0.6, 0.99))
def test_single_link_in_blocks_agrees_with_scipy(seed, threshold):
    points = random_points(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectors, "BLOCK_CELLS", 40)
        groups = single_link(sparse.csr_array(points), threshold)
    assert together(groups) == together(
        fcluster(linkage(points, "single", "cosine"), 1 - threshold, "distance")
    )
    assert list(dict.fromkeys(groups)) == list(range(groups.max() + 1))


@settings(max_examples=25)
@given(st.integers(0, 1000), st.floats(0.5, 1))
def test_the_split_in_blocks_agrees_with_the_full_distance_matrix(seed, alpha):
    points = random_points(seed)
    distances = cdist(points, points)
    centres = list(np.unravel_index(distances.argmax(), distances.shape))
    while (to_nearest := distances[centres].min(axis=0)).max() >= alpha * distances.max():
        centres.append(to_nearest.argmax())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectors, "BLOCK_CELLS", 40)
        groups = maximum_distance_split(sparse.csr_array(points), alpha)
    assert together(groups) == together(distances[centres].argmin(axis=0))
