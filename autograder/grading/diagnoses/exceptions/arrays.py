"""What NumPy's and SciPy's commonest errors mean."""

_SHAPE = r"(\([\d, ]*\))"
_NUMBER = r"'(?:numpy\.)?(?:float|int|bool)\d*_?'"
MEANINGS = {
    rf"could not be broadcast together with shapes {_SHAPE} {_SHAPE}": (
        "arrays of shapes {0} and {1} are combined entry by entry. NumPy lines shapes up from the "
        "right, and each two lengths must be equal or one of them 1"
    ),
    rf"could not broadcast input array from shape {_SHAPE} into shape {_SHAPE}": (
        "an array of shape {0} is stored in a place of shape {1}"
    ),
    rf"value array of shape {_SHAPE} could not be broadcast to indexing result of shape {_SHAPE}": (
        "an array of shape {0} is stored in a selection of shape {1}"
    ),
    r"cannot assign (\d+) input values to the (\d+) output values": (
        "{0} values are stored through a mask that selects {1}"
    ),
    rf"non-broadcastable output operand with shape {_SHAPE}.* shape {_SHAPE}": (
        "an update in place would have to turn an array of shape {0} into one of shape {1}"
    ),
    r"matmul: .* mismatch in its core dimension.*size (\d+) is different from (\d+)": (
        "a matrix product does not fit: the left side's last axis has length {1}, and the right "
        "side has {0} rows. They must be equal, so check the order and the transposes"
    ),
    rf"shapes {_SHAPE} and {_SHAPE} not aligned": (
        "a matrix product of shapes {0} and {1} does not fit. The left side's last length must "
        "be the right side's first, so check the order and the transposes"
    ),
    r"matmul: .* does not have enough dimensions": "@ is given a single number, which only * takes",
    r"LinAlgError: Incompatible dimensions|solve1?: Input operand 1 has a mismatch"
    r"|a and b should have the same number of rows|incompatible shapes: a1|Input b has to have": (
        "a solver is given a matrix and a right-hand side with different numbers of rows. Check "
        "the order and the transposes"
    ),
    r"Invalid input for linprog: .*(?:dimension|shape|1-D|equal)": (
        "linprog is given arrays that do not fit. Its matrix needs a row for each constraint and a "
        "column for each variable, and its vectors must match those two lengths"
    ),
    r"XA and XB must have the same number of columns": (
        "distances are asked between points with different numbers of coordinates. Each point is a "
        "row"
    ),
    r"truth value of an (?:empty )?array\b.* ambiguous": (
        "a whole array is used where Python needs one True or False, as if, and, or, not, max and "
        "min do. Decide whether you mean any entry, all of them, or each one by itself"
    ),
    r"[Ss]ingular matrix|[Mm]atrix is singular": (
        "a matrix has no inverse, because some of its columns depend on the others. Check that "
        "it is the matrix that you mean, and whether the docstring allows such an input"
    ),
    r"not positive definite": "a matrix is not positive definite, as that method needs it to be",
    r"must be square|expected square matrix": (
        "a matrix that is not square is given where only a square one will do"
    ),
    r"must not contain (?:infs or NaNs|values inf)|(?:SVD|Eigenvalues) did not converge": (
        "a solver cannot work with its matrix, which nearly always means that it holds NaN or "
        "infinity. Look at the step that made it"
    ),
    r"dimensional array given. Array must be|must be a 2-dimensional array"
    r"|array must be at least 2-d|2-dimensional array must be passed|at least two dimensions": (
        "a matrix is needed, and what is given has another number of axes. One row or column of a "
        "matrix has only one"
    ),
    r"Unknown Distance Metric: (\w+)": (
        "SciPy is asked for a distance called {0}, and has none of that name. Its help lists them"
    ),
    r"module 'numpy' has no attribute '(float|int|bool|object)'": (
        "np.{0} is used, which NumPy has removed. It meant Python's own {0}"
    ),
    r"Input must be 1- or 2-d": "something is given that is neither a vector nor a matrix",
    r"only integer scalar arrays can be converted to a scalar index": (
        "an array stands where one integer is needed: as a size, an axis or an index into a list. "
        "The second argument of np.concatenate, np.max and np.sum is the axis"
    ),
    r"only integers, slices|arrays used as indices must be|slice indices must be integers"
    r"|indices must be integers.*float|cannot do \w+ indexing .* of type float"
    r"|'(?:numpy\.)?float\d*' object cannot be interpreted as an integer": (
        "something that is not an integer is used as an index or a size. A float does not count, "
        "even 2.0, and both / and np.zeros give floats"
    ),
    r"index (-?\d+) is out of bounds for axis (\d+) with size (\d+)": (
        "index {0} is used on axis {1}, which has length {2}. Indices run from 0 to one less than "
        "the length, so check the range and the axis"
    ),
    r"kth\(=(-?\d+)\) out of bounds \((\d+)\)": (
        "a partition is asked for at position {0} of {1} entries. Positions run from 0 to one less "
        "than the length"
    ),
    r"too many indices for array: array is (\d+)-dimensional, but (\d+) were": (
        "a {0}-dimensional array is given {1} indices"
    ),
    r"invalid index to scalar variable|len\(\) of unsized object|iteration over a 0-d array"
    rf"|{_NUMBER} (?:object is not (?:subscr|iter)|object does not support item|has no len)": (
        "a single number is used as if it were an array"
    ),
    r"boolean index did not match": (
        "a mask of True and False is not as long as the axis that it selects from"
    ),
    r"axis (-?\d+) is out of bounds for array of dimension (\d+)": (
        "axis {0} is asked of a {1}-dimensional array. Axes are counted from 0"
    ),
    rf"cannot reshape array of size (\d+) into shape {_SHAPE}": (
        "{0} entries are reshaped to {1}, which holds another number of them"
    ),
    r"cannot reshape array of size (\d+) into shape": (
        "{0} entries are reshaped with a -1, and no length in its place gives just that many"
    ),
    r"negative dimensions are not allowed": "an array is asked for with a negative length",
    r"all the input array(?:s must have same number of dim| dimensions)"
    r"|all input arrays must have the same shape|zero-dimensional arrays cannot be concat": (
        "arrays are joined that do not fit. They need the same number of axes, and the same "
        "lengths on all but the axis along which they are joined"
    ),
    r"need at least one array to": "an empty list of arrays is joined",
    r"arrays can be converted to Python scalars|ndarray doesn't define __round__"
    r"|number, not '(?:Series|DataFrame)'|cannot convert the series to": (
        "an array is given to something that takes one number, as float, int, round and the "
        "functions of math do"
    ),
    r"setting an array element with a sequence": (
        "several values are used where there is room for one number, or rows differ in length"
    ),
    r"Cannot cast ufunc .* from dtype\('float\d+'\) to dtype\('u?int\d+'\)": (
        "an update in place, such as += or /=, would store fractions in an array of integers"
    ),
    r"cannot convert float (infinity|NaN) to integer": (
        "{0} is turned into an integer, or stored in an array of them. Only floats can hold it"
    ),
    r"numpy boolean (?:subtract|negative)": (
        "a minus is applied to an array of True and False, which NumPy allows only for numbers"
    ),
    r"assignment destination is read-only": (
        "something is stored in a view that can only be read, such as np.diag gives for a matrix"
    ),
    r"Integers to negative integer powers": (
        "an array of integers is raised to a negative power, which only floats allow"
    ),
    r"zero-size array to reduction|of an empty sequence": (
        "the largest or smallest entry is asked of something empty"
    ),
    r"Cannot interpret '\d+' as a data type": (
        "a shape is given as separate numbers, where NumPy wants one tuple"
    ),
    r"Field elements must be 2- or 3-tuples|Cannot construct a dtype from an array": (
        "data is given as a second argument, which NumPy takes for the dtype. All the rows go in "
        "one list"
    ),
    r"ufunc '(?:bitwise_\w+|invert)' not supported|operand type\(s\) for [&|^]: .*'(?:float|str)'"
    r"|Cannot perform 'r?(?:and|or)_'": (
        "&, |, ^ or ~ is applied to floats or text. A power is written **, and comparisons that "
        "are joined by & or | each need brackets"
    ),
    r"ufunc '\w+' (?:not supported for the input types|did not contain a loop)"
    r"|loop of ufunc does not support": (
        "numbers are needed, and what is given holds text or other Python objects. Check its dtype"
    ),
}
