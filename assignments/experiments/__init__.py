"""Experiments that your own functions drive. Run them with `python -m autograder plot`.

Each file has `compute(student)`, which calls your functions, and `draw(data)`. Change a
constant and draw again: nothing in this folder is graded. All the data is synthetic.
"""
