"""The Array API's forms in `linalg`."""

from tests.support import check, check_raises, sample

A = sample((2, 3, 3))


def test_they_work_on_the_last_axes():
    def body(np, a):
        la = np.linalg
        products = la.matmul(a, a), la.vecdot(a, a, axis=1), la.tensordot(a, a[0], axes=1)
        views = la.diagonal(a, offset=1), la.matrix_transpose(a)
        return products, views, la.trace(a), la.outer(a[0, 0], a[1, 1]), la.cross(a, a[0], axis=-2)

    check(body, A, ulps=8)


def test_they_are_stricter():
    check_raises(lambda np, a: np.linalg.outer(a, a), A)
    check_raises(lambda np, a: np.linalg.cross(a, a, axis=0), A)
