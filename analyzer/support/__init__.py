"""Plumbing that knows nothing of cards. Each file stands alone, and checks.py is the most used.

checks.py refuses bad arguments, and wording.py puts numbers and lists into sentences. atomic.py
writes files safely. work.py runs threads, and progress.py shows how they go. jit.py compiles the
fast loops, whose arrays are in arrays.py. copies.py keeps a result from changing, and own_code.py
tells a user's files from installed ones.
"""
