import numpy
import pytest

from tests.support import check, check_raises, sample


@pytest.mark.parametrize("order", ["K", "C", "F"])
def test_elements_come_in_numpys_order(order):
    check(lambda np, a: [float(x) for x in np.nditer(a, order=order)], sample((3, 4))[::-1, ::2].T)


@pytest.mark.parametrize("stop", [2, 99])
def test_writes_reach_the_array(stop):
    def body(np, a):
        for count, x in enumerate(np.nditer(a[:, 1:], op_flags=["readwrite"])):
            x[...] = -x
            if count == stop:
                break
        return a, np.signbit(a)

    check(body, numpy.array([[1, 0, 2], [3, numpy.nan, 4]]))


def test_writes_to_the_array_itself_are_kept():
    def body(np, a):
        iterator = np.nditer(a, ["multi_index"], ["readwrite"])
        while not iterator.finished:
            if iterator.multi_index[0]:
                a[iterator.multi_index] = 7
            else:
                iterator[0] = 9
            iterator.iternext()
        return a

    check(body, sample((2, 2)))


def test_a_buffered_output_is_the_operand_itself():
    def body(np, a, out):
        flags = [["readonly"], ["writeonly"]]
        with np.nditer([a, out], ["external_loop", "buffered"], flags) as iterator:
            for x, y in iterator:
                y[...] = x * x
            assert iterator.operands[1] is out
        return out

    check(body, sample((2, 3)), sample((3, 2)).T)


def test_a_read_only_array_cannot_be_written():
    check_raises(lambda np: np.nditer(np.broadcast_to(np.ones(2), 2), op_flags=["readwrite"]))
