"""Each example prints and saves the same under `clarray run` as under NumPy."""

import re

import pytest

from tests.processes import ROOT, clarray_run, output_of, python

# The arguments, and the library that the picture needs.
SMALL = {
    "reaction_diffusion.py": ("--size 200 --steps 20 --plot out.png", "matplotlib"),
    "monte_carlo.py": ("--paths 2000", None),
    "neural_network.py": ("--points 600 --epochs 10", None),
    "image_pipeline.py": ("--size 200 --save out.png", "PIL"),
    "segmentation.py": ("--size 50", None),
}


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda x: x.stem)
def test_both_ways(example, tmp_path):
    arguments, library = SMALL[example.name]
    if library:
        pytest.importorskip(library)
    results = []
    for run in python, clarray_run:
        (folder := tmp_path / run.__name__).mkdir()
        printed = output_of(run(example, *arguments.split(), cwd=folder))
        results.append((printed, library and (folder / "out.png").read_bytes()))
    assert results[0][0] and results[1] == results[0]


def test_the_segmentation_stays_on_the_device():
    process = clarray_run("--profile", ROOT / "examples/segmentation.py", "--size", 50)
    assert output_of(process)
    # The volume has 500 kB, and a mask of it 125 kB.
    (returned,) = re.findall(r"([\d.]+) (k?)B to the host", process.stderr)
    assert float(returned[0]) * (1000 if returned[1] else 1) < 5000
