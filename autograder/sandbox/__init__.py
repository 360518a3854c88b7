"""The trusted side of a worker: starting it, timing it and ending it."""
