"""The Gray-Scott equations: two chemicals react and diffuse until a pattern forms."""

import argparse

import numpy as np

FEED, KILL = 0.055, 0.062


def laplacian(z):
    return z[:-2, 1:-1] + z[2:, 1:-1] + z[1:-1, :-2] + z[1:-1, 2:] - 4 * z[1:-1, 1:-1]


def simulate(size, steps):
    x = np.linspace(0, 40, size)
    seeds = np.sin(x)[:, None] * np.cos(1.3 * x) > 0.9
    U, V = np.where(seeds, 0.5, 1.0), np.where(seeds, 0.25, 0.0)
    u, v = U[1:-1, 1:-1], V[1:-1, 1:-1]
    for _ in range(steps):
        reaction = u * v * v
        u += 0.16 * laplacian(U) - reaction + FEED * (1 - u)
        v += 0.08 * laplacian(V) + reaction - (FEED + KILL) * v
    return V


def plot(field, path):
    import matplotlib.pyplot as plt

    plt.imshow(field, cmap="magma")
    plt.colorbar(label="concentration of V")
    plt.savefig(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--plot", metavar="FILE", help="save a picture (needs matplotlib)")
    options = parser.parse_args()

    V = simulate(options.size, options.steps)
    print(f"V after {options.steps} steps on a {options.size} x {options.size} grid:")
    print(f"mean {V.mean():.8f}, peak {V.max():.8f}, pattern covers {(V > 0.2).mean():.2%}")
    if options.plot:
        plot(V, options.plot)
