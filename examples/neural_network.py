"""Trains a two-layer network to tell three spirals apart, with hand-written gradients."""

import argparse

import numpy as np

CLASSES, HIDDEN = 3, 64

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--points", type=int, default=30_000)
parser.add_argument("--epochs", type=int, default=300)
options = parser.parse_args()

rng = np.random.default_rng(0)
n = options.points
labels = np.arange(n) % CLASSES
radius = rng.random(n)
angle = 2 * np.pi * labels / CLASSES + 4 * radius + 0.2 * rng.standard_normal(n)
X = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])

W1, b1 = rng.standard_normal((2, HIDDEN)), np.zeros(HIDDEN)
W2, b2 = 0.1 * rng.standard_normal((HIDDEN, CLASSES)), np.zeros(CLASSES)
weights = [W1, b1, W2, b2]
velocities = [np.zeros_like(w) for w in weights]

for epoch in range(1, options.epochs + 1):
    hidden = np.maximum(X @ W1 + b1, 0)
    scores = hidden @ W2 + b2
    p = np.exp(scores - scores.max(axis=1, keepdims=True))
    p /= p.sum(axis=1, keepdims=True)
    if epoch % 50 == 0 or epoch == options.epochs:
        loss = -np.log(p[np.arange(n), labels]).mean()
        print(f"epoch {epoch}: loss {loss:.5f}, accuracy {(p.argmax(axis=1) == labels).mean():.4f}")

    p[np.arange(n), labels] -= 1
    p /= n
    back = (p @ W2.T) * (hidden > 0)
    gradients = [X.T @ back, back.sum(axis=0), hidden.T @ p, p.sum(axis=0)]
    for w, velocity, gradient in zip(weights, velocities, gradients, strict=True):
        velocity *= 0.9
        velocity -= 0.2 * gradient
        w += velocity
