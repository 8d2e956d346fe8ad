"""The command line and the build. No chapter imports from this package."""
