"""Plumbing: subprocesses, serialisation, progress bars, paths and the TensorFlow back end."""
