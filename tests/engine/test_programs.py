import pytest

from clarray._engine import access
from clarray._meta.settings import settings
from tests.engine.programs import check_program


@pytest.mark.parametrize("dtype", ["i8", "f4"])
def test_generic_tier(dtype, schedules, monkeypatch):
    monkeypatch.setattr(settings, "tier", "generic")
    for seed in range(60):
        check_program(seed, 40, dtype=dtype)


def test_with_other_kernels_exports_and_errors(schedules, monkeypatch):
    monkeypatch.setattr(settings, "tier", "generic")
    for seed in range(300, 340):
        check_program(seed, 40, others=0.3)


def test_without_fusion(monkeypatch):
    monkeypatch.setattr(settings, "tier", "generic")
    monkeypatch.setattr(settings, "fusion", False)
    for seed in range(100, 130):
        check_program(seed, 40)


def test_writes_to_new_buffers(monkeypatch):
    monkeypatch.setattr(settings, "tier", "generic")
    monkeypatch.setattr(access, "_MIN_RENAMED_SIZE", 0)
    moves, original = [], access._write_to_new_buffer
    monkeypatch.setattr(access, "_write_to_new_buffer", lambda *a: moves.append(original(*a)))
    for seed in range(200, 300):
        check_program(seed, 40, side=20)
    assert len(moves) > 20


@pytest.mark.parametrize(("seed", "dtype", "side"), [(1, "i2", 21), (2, "f8", 8), (3, "i4", 520)])
def test_fused_tier(seed, dtype, side, schedules, fused):
    check_program(seed, 14, dtype=dtype, side=side)
