"""Plans: a kernel with its launch geometry, made from layouts alone and run on any buffers."""
