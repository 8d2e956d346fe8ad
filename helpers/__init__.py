"""Shared code of *Outbreak Signals*. Import the module you need; this file loads nothing."""
