"""The kernel that walks a poker game one subgame at a time. docs/engine.md explains it."""
