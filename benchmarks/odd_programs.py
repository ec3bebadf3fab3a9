"""More ordinary NumPy code, in the form of programs.py, at odd sizes, offsets and dtypes."""

ODD_PROGRAMS = {}


def program(build):
    ODD_PROGRAMS[build.__name__] = build
    return build


@program
def layer_norm(np, rand, k):
    x = rand(80_001 // k**2, 771, dtype="f4")
    gain, bias = rand(771, dtype="f4"), rand(771, dtype="f4")

    def run():
        mean, variance = x.mean(axis=-1, keepdims=True), x.var(axis=-1, keepdims=True)
        return gain * (x - mean) / np.sqrt(variance + 1e-5) + bias

    return run


@program
def unit_vectors(np, rand, k):
    x = rand(600_011 // k**2, 51)[:, 1:]
    return lambda: x / np.sqrt((x * x).sum(axis=1))[:, None]


@program
def wave_3d(np, rand, k):
    start = rand(1203 // k**2, 187, 211, dtype="f4")
    inner = (slice(1, -1),) * 3

    def run():
        before, now = start.copy(), start.copy()
        for _ in range(6):
            around = now[2:, 1:-1, 1:-1] + now[:-2, 1:-1, 1:-1] + now[1:-1, 2:, 1:-1]
            around += now[1:-1, :-2, 1:-1] + now[1:-1, 1:-1, 2:] + now[1:-1, 1:-1, :-2]
            before[inner] = 2 * now[inner] - before[inner] + 0.1 * (around - 6 * now[inner])
            before, now = now, before
        return now

    return run


@program
def gray_scott(np, rand, k):
    first, second = rand(3001 // k, 3503 // k), 0.25 * rand(3001 // k, 3503 // k)

    def laplacian(a):
        return np.roll(a, 1, 0) + np.roll(a, -1, 0) + np.roll(a, 1, 1) + np.roll(a, -1, 1) - 4 * a

    def run():
        u, v = first.copy(), second.copy()
        for _ in range(8):
            reaction = u * v * v
            u += 0.16 * laplacian(u) - reaction + 0.035 * (1 - u)
            v += 0.08 * laplacian(v) + reaction - 0.1 * v
        return v

    return run


@program
def sobel_edges(np, rand, k):
    photo = (255 * rand(6003 // k, 8005 // k, 3, dtype="f4")).astype("u1")

    def run():
        red, green, blue = (photo[..., channel].astype("i4") for channel in range(3))
        gray = ((77 * red + 150 * green + 29 * blue) >> 8).astype("i2")
        down = gray[:-2] + 2 * gray[1:-1] + gray[2:]
        across = gray[:, :-2] + 2 * gray[:, 1:-1] + gray[:, 2:]
        strength = np.abs(down[:, 2:] - down[:, :-2]) + np.abs(across[2:] - across[:-2])
        return np.minimum(strength, 255).astype("u1")

    return run


@program
def mandelbrot(np, rand, k):
    real, imag = 3 * rand(2999 // k, 1) - 2, 2 * rand(3301 // k) - 1

    def run():
        x, y = real + 0 * imag, imag + 0 * real
        steps = np.zeros(x.shape, "i2")
        for _ in range(24):
            alive = x * x + y * y < 4
            x, y = np.where(alive, x * x - y * y + real, x), np.where(alive, 2 * x * y + imag, y)
            steps += alive
        return steps

    return run


@program
def to_cartesian(np, rand, k):
    radius, polar, azimuth = (rand(30_000_001 // k**2, dtype="f4")[1:] for _ in range(3))

    def run():
        flat = radius * np.sin(polar)
        parts = [flat * np.cos(azimuth), flat * np.sin(azimuth), radius * np.cos(polar)]
        return np.stack(parts, axis=-1)

    return run


@program
def min_max_scale(np, rand, k):
    x = rand(900_007 // k**2, 77, dtype="f4")

    def run():
        low, high = x.min(axis=0), x.max(axis=0)
        return (x - low) / (high - low)

    return run


@program
def pair_energy(np, rand, k):
    x, y = 90 * rand(7001 // k), 90 * rand(7001 // k)

    def run():
        squared = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 + 1
        inverse = 1 / (squared * squared * squared)
        return np.where(squared < 100, 4 * inverse * (inverse - 1), 0).sum()

    return run


@program
def logistic_descent(np, rand, k):
    features = rand(1_000_003 // k**2, 53) - 0.5
    labels = (rand(len(features)) > 0.5).astype("f8")

    def run():
        weights = np.zeros(53)
        for _ in range(10):
            errors = 1 / (1 + np.exp(-(features @ weights))) - labels
            weights -= 0.5 * (errors @ features) / len(features)
        return weights

    return run


@program
def padded_blur(np, rand, k):
    image = rand(6001 // k, 7003 // k, dtype="f4")

    def run():
        padded, (height, width) = np.pad(image, 1), image.shape
        return sum(padded[i : i + height, j : j + width] for i in range(3) for j in range(3)) / 9

    return run


@program
def poisson_with_edges(np, rand, k):
    source = rand(2049 // k, 2049 // k)

    def run():
        p = np.zeros_like(source)
        for _ in range(20):
            old = p.copy()
            around = old[1:-1, 2:] + old[1:-1, :-2] + old[2:, 1:-1] + old[:-2, 1:-1]
            p[1:-1, 1:-1] = around / 4 - 0.01 * source[1:-1, 1:-1]
            p[:, -1] = p[:, -2]
            p[:, 0] = p[:, 1]
            p[0] = p[1]
            p[-1] = 0
        return p

    return run


@program
def conjugate_gradient(np, rand, k):
    b = rand(20_000_003 // k**2)

    def run():
        x, residual, direction = np.zeros_like(b), b.copy(), b.copy()
        norm = residual @ residual
        for _ in range(8):
            product = 2.5 * direction - np.roll(direction, 1) - np.roll(direction, -1)
            step = norm / (direction @ product)
            x += step * direction
            residual -= step * product
            before, norm = norm, residual @ residual
            direction = residual + norm / before * direction
        return x

    return run


@program
def lorenz_steps(np, rand, k):
    start = rand(3_000_017 // k**2, 3)

    def slope(state):
        x, y, z = state.T
        return np.stack([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z], axis=1)

    def run():
        state = start
        for _ in range(3):
            a = slope(state)
            b = slope(state + 0.005 * a)
            c = slope(state + 0.005 * b)
            state = state + 0.01 / 6 * (a + 2 * b + 2 * c + slope(state + 0.01 * c))
        return state

    return run


@program
def masked_iteration(np, rand, k):
    c = 3 * rand(2001 // k, 2003 // k) - 2 + 1j * (2 * rand(2001 // k, 2003 // k) - 1)

    def run():
        z, steps = np.zeros_like(c), np.zeros(c.shape, "i8")
        for step in range(10):
            inside = abs(z) < 2
            steps[inside] = step
            z[inside] = z[inside] ** 2 + c[inside]
        return steps

    return run


@program
def cluster_means(np, rand, k):
    points, centres = rand(1_000_003 // k**2, 3), rand(8, 3)

    def run():
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
        return np.stack([points[nearest == j].mean(axis=0) for j in range(8)])

    return run


@program
def anomalies_with_gaps(np, rand, k):
    days = rand(365, 361 // k, 721 // k, dtype="f4")
    days = np.where(days < 0.05, np.nan, days)
    return lambda: np.nan_to_num((days - np.nanmean(days, axis=0)) / np.nanstd(days, axis=0))


@program
def split_step(np, rand, k):
    start, energy = rand(2000 // k, 2000 // k), rand(2000 // k, 2000 // k)

    def run():
        wave = start + 0j
        for _ in range(3):
            spectrum = np.fft.fft2(wave * np.exp(0.01j * abs(wave) ** 2))
            wave = np.fft.ifft2(np.exp(-0.01j * energy) * spectrum)
        return wave

    return run
