from clarray._codegen import handwritten, templates

SOURCE = """
static inline int plain(int x) { return x; }
static inline int total(int x,
                        local int *sums) { return sums[x]; }
kernel void main() { local int sums[4]; }
"""


def test_functions_that_take_local_memory_are_always_inlined(monkeypatch):
    read = templates.read
    monkeypatch.setattr(templates, "read", lambda path: SOURCE if path == "x.cl" else read(path))
    text = handwritten.handwritten_source("x.cl", ()).text
    assert "static __attribute__((always_inline)) inline int total(" in text
    assert "static inline int plain(" in text
