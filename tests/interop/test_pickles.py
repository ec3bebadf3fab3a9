"""Pickles: those of the first release, f4a4148, which `pickles/` holds, and new ones."""

import copy
import pickle
import pickletools
from pathlib import Path

import numpy

import clarray
from tests.processes import output_of, python
from tests.support import assert_same, sample

FOLDER = Path(__file__).with_name("pickles")


def stored(name):
    return pickle.loads((FOLDER / f"{name}.pkl").read_bytes())


def scalars():
    x = clarray.arange(6.0).reshape(2, 3)
    return [x.any(), x.argmax(), x.sum(), (x * 1j).sum()]


def test_pickles_and_copies():
    host = numpy.asfortranarray(sample((2, 3), "c8"))
    array = clarray.asarray(host)
    for clone in (pickle.loads(pickle.dumps(array)), copy.copy(array), copy.deepcopy(array)):
        assert_same(clone, host)
        assert clone.flags.f_contiguous and not clarray.shares_memory(clone, array)


def test_stored_arrays_open():
    expected = [numpy.arange(6, dtype="i2").reshape(2, 3).T, numpy.float32(1.5)]
    assert_same(stored("arrays"), expected)


def test_stored_scalars_and_their_classes_open():
    kinds, values = zip(*stored("scalars"), strict=True)
    assert list(kinds) == list(map(type, values)) == list(map(type, scalars()))
    assert [x.item() for x in values] == [True, 5, 15.0, 15j]


def test_stored_functions_open():
    np, image = clarray, clarray.image
    assert stored("functions") == [
        *(np.sum, np.sin, np.linalg.solve, np.ndarray, np.ndarray.sum, np.asnumpy, np.devices),
        *(image.crop_resize, image.gaussian_pyramid, np.opencl.queue),
    ]


def test_stored_objects_open():
    r_, generator, state, function = stored("objects")
    assert r_[1:3, 7].tolist() == [1, 2, 7]
    assert generator.random() == numpy.random.default_rng(1).random()
    assert state.rand() == numpy.random.RandomState(2).rand()
    assert function(clarray.ones(2, "f4"), 3).tolist() == [7, 7]


def test_they_open_before_anything_is_imported():
    program = "import pickle, sys; print([len(pickle.load(open(x, 'rb'))) for x in sys.argv[1:]])"
    assert output_of(python("-c", program, *sorted(FOLDER.iterdir()))) == "[2, 10, 4, 4]\n"


def test_new_pickles_name_no_private_module():
    np = clarray
    modules = np, np.fft, np.image, np.linalg, np.opencl, np.random, np.special
    things = [getattr(module, name) for module in modules for name in module.__all__]
    things = [x for x in things if str(getattr(x, "__module__", "")).startswith("clarray")]
    things.remove(np.ufunc)  # compiled, this class has a fixed name
    things += [*scalars(), *map(type, scalars()), np.ndarray.sum, np.__array_namespace_info__()]
    assert len(things) > 400
    pickled = pickle.dumps(things)
    names = {x for _, x, _ in pickletools.genops(pickled) if isinstance(x, str)}
    assert not [x for x in names if x.startswith(("clarray._", "_array."))]
    assert len(pickle.loads(pickled)) == len(things)
