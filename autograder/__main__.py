import os
import sys

if __name__ == "__main__":
    # In a handout the current folder is the student's, where a random.py would hide the real one.
    sys.path[:] = [entry for entry in sys.path if entry not in ("", os.getcwd())]
    from autograder.cli import main

    main()
