"""Prices an Asian option by Monte Carlo, with a control variate, and reports a hedger's risk."""

import argparse

import numpy as np

SPOT, STRIKE, RATE, VOLATILITY, STEPS = 100.0, 105.0, 0.03, 0.25, 52

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--paths", type=int, default=400_000)
paths = parser.parse_args().paths

rng = np.random.default_rng(7)
dt = 1 / STEPS
shocks = rng.standard_normal((paths, STEPS))
returns = (RATE - VOLATILITY**2 / 2) * dt + VOLATILITY * np.sqrt(dt) * shocks
prices = SPOT * np.exp(np.cumsum(returns, axis=1))

discount = np.exp(-RATE)
payoff = discount * np.maximum(prices.mean(axis=1) - STRIKE, 0)
control = discount * prices[:, -1] - SPOT  # its expectation is zero
covariance = np.cov(payoff, control)
hedged = payoff - covariance[0, 1] / covariance[1, 1] * control

for name, estimates in ("plain", payoff), ("control variate", hedged):
    print(f"{name}: {estimates.mean():.5f} +- {estimates.std(ddof=1) / np.sqrt(paths):.5f}")
worst = np.percentile(hedged, 99)
print(f"99% quantile {worst:.4f}, mean beyond it {hedged[hedged > worst].mean():.4f}")
print(f"paths that fall below 80: {(prices.min(axis=1) < 80).mean():.4f}")
