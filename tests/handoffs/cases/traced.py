"""A module of the user's whose functions torch compiles."""

import torch


def first_sine(x):
    return torch.sin(x)[0]


def run(x):
    return torch.compile(first_sine, backend="eager", fullgraph=True)(torch.tensor(x + 1)).item()
