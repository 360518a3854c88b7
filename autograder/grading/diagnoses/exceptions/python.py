"""What Python's own commonest errors mean."""

_LAZY = "generator|map|filter|zip|enumerate|set|dict_keys|dict_values|dict_items"
_FUNCTION = (
    r"builtin_function_or_method|function|method|numpy\.ufunc|numpy\._ArrayFunctionDispatcher"
)
# In an error, a quoted word can also be the name of an argument or an attribute.
_AS_A_TYPE = "(?:type|and|not) '({0})'|'({0})' (?:object|and)"
MEANINGS = {
    r"tuple index out of range": (
        "a tuple is asked for an item that it lacks. The shape of a vector has only item 0"
    ),
    r"'tuple' object cannot be interpreted as an integer|concatenate tuple .not .(?:int|float)"
    r"|'tuple' and '(?:int|float)'|'(?:int|float)' and 'tuple'": (
        "a whole tuple, such as a shape, stands where one number is needed"
    ),
    r"list indices must be integers.*tuple": (
        "a Python list is given several indices at once, which only an array takes"
    ),
    r"(list|tuple|string) indices must be integers.*not '?([\w.]+)": (
        "a {0} is indexed with a value of type {1}, where it takes only a position. Check that "
        "both are what you take them for"
    ),
    r"'str' object does not support item (?:assignment|deletion)": (
        "a character of a text is changed. A text cannot be, so a new one must be built"
    ),
    r"string index out of range": (
        "a text is asked for a position that it lacks. Positions start at 0, and an empty text "
        "has none"
    ),
    r"(dictionary|Set) (?:changed size|keys changed) during iteration": (
        "the loop runs over a dict or set that gains or loses items meanwhile. It needs a copy to "
        "run over, or another one to change"
    ),
    r"sequence item \d+: expected str instance, (\w+) found": (
        "join is given a value of type {0} among its items, and takes only text"
    ),
    r"(?:invalid literal for int\(\) with base 10|could not convert string to float): (.{2,42})": (
        "the text {0} is read as a number, and is not written as one of that kind. Look for an "
        "empty field, a header, or a sign or unit that is left in it"
    ),
    r"(max|min)\(\) (?:arg is an empty sequence|iterable argument is empty)": (
        "{0} is asked of nothing at all. Check which valid inputs leave no items"
    ),
    r"pop from (?:an )?empty|popitem\(\): dictionary is empty": (
        "an item is taken from a collection that has none left"
    ),
    r"not supported between instances of 'dict' and 'dict'": (
        "two dicts are put in order, which they have none of. Sorting compares whole items unless "
        "it is told what to compare, and so it does with the rest of two tuples that tie"
    ),
    r"'dict' object has no attribute '(add|append)'": (
        "a dict is asked for {0}, as if it were a set or a list. An empty pair of braces makes a "
        "dict"
    ),
    r"'list' object has no attribute '(add|items|keys|values|get|update|join|split|strip|lower"
    r"|upper|replace|startswith|endswith|intersection|union)'": (
        "a list is asked for {0}, which belongs to a text, a dict or a set. Check that the value "
        "is what you take it for, and not a list of such"
    ),
    r"can only concatenate list .not .(str|tuple)": (
        "a value of type {0} is joined to a list with +, which joins only two lists"
    ),
    r"'tuple' object does not support item assignment": (
        "an item of a tuple is changed, which only lists and arrays allow"
    ),
    r"(?:list|pop) (?:assignment )?index out of range": (
        "a list is asked for a position that it lacks. Positions start at 0, and move up when an "
        "earlier item is removed"
    ),
    r"is not in list|x not in list": (
        "a list is searched for a value that it does not hold. Floats must match to the last digit"
    ),
    r"unhashable type: '([\w.]+)'": (
        "a value of type {0} is put in a set or used as a key. Only values that cannot change may "
        "be, such as numbers and tuples"
    ),
    r"OverflowError: .*(?:math range error|out of range)": (
        "a number grows too large for a float, as exp does above about 709. The result itself may "
        "be ordinary, so look for a form in which no step is huge"
    ),
    r"ZeroDivisionError": "something is divided by 0. Check which valid inputs make the divisor 0",
    r"math domain error": (
        "a function of math gets a number that it is not defined for, such as a negative one "
        "under a root. Rounding can push a true 0 just below it"
    ),
    r"'NoneType'|non-iterable NoneType": (
        "a value is None. A function with no return gives None, and so do methods that work in "
        "place, such as sort and append"
    ),
    r"'([\w.]+)' object is not callable": (
        "a value of type {0} is called like a function. Look for ( ) in place of [ ], a missing "
        "*, or a variable that has a function's name"
    ),
    _AS_A_TYPE.format(_FUNCTION): (
        "a function is used where its result is meant. Look for ( ) left out, or written as [ ]"
    ),
    f"TypeError: .*(?:{_AS_A_TYPE.format(_LAZY)})": (
        "a value of type {0} is used as if it were a list or an array. It can be looped over, but "
        "has no positions and does not work entry by entry"
    ),
    r"'list' object has no attribute|can't multiply sequence|'list' and '|' and 'list'"
    r"|bad operand type for .*'list'|can only concatenate list": (
        "a Python list is used as if it were a NumPy array"
    ),
    r"must be str, not float|string or bytes-like object, got 'float'"
    r"|'float' object has no attribute '(?:lower|upper|title|split|strip|replace|startswith)'": (
        "text is expected, and a float is given. In a column of text, a missing value is the "
        "float NaN"
    ),
    r"no (?:median|mode) for empty data|requires at least \w+ data point": (
        "a statistic is asked of too few values. Check which valid inputs leave none"
    ),
    r"'str' and '(?:int|float)'|'(?:int|float)' and 'str'|concatenate str .not .(?:int|float)": (
        "text is compared or combined with a number. Check which of the two is not what you expect"
    ),
    r"(?:too many|not enough) values to unpack \(expected (\d+)": (
        "a value is unpacked into {0} names, but it has another number of items"
    ),
    r"NameError: name '(\w+)' is not defined": (
        "{0} has no value. Check its spelling, and that it is imported, passed in or assigned first"
    ),
    r"cannot import name '(\w+)' from '([\w.]+)'": (
        "{0} is imported from {1}, which lacks it. Check the spelling, and which module has it"
    ),
    r"module '([\w.]+)' has no attribute '(\w+)'": (
        "{0} is asked for {1}, which it does not have. Check the spelling, and which module has it"
    ),
    r"'([\w.]+)' object has no attribute '(\w+)'": (
        "a value of type {0} is asked for {1}, which it does not have. Check the spelling, and "
        "that the value is what you take it for"
    ),
    r"(\w+)\(\) (?:missing .*required|takes |got an unexpected keyword|got multiple values)"
    r"|invalid keyword argument for (\w+)": ("{0} is called with other arguments than it takes"),
    r"passed in cannot be called with (.{1,120})": (
        "the function that you are given gets {0}, which it does not take. The docstring says "
        "what it expects: how many arguments, and whether one point or all of them"
    ),
    r"UnboundLocalError: .*variable '(\w+)'": (
        "{0} is read before anything is assigned to it. A branch or a loop that sets it may not "
        "have run, and assigning to a name anywhere in a function hides an outer one"
    ),
    r"RecursionError": (
        "a function calls itself more deeply than Python allows: without end, or once for each of "
        "very many items"
    ),
    r"KeyError: (\(.{1,60}, .{1,60}\))\s*$": (
        "the tuple {0} is looked up as one label or key, and is not there. A comma between [ ] "
        "makes a tuple"
    ),
    r"KeyError: (?:np\.int\d+\()?(-?\d+)\)?\s*$": (
        "the label or key {0} is looked up, and is not there. With [ ], pandas and dicts look for "
        "labels, not positions"
    ),
    r"KeyError: (.{1,60})": (
        "the label or key {0} is looked up, and is not there. Check its spelling, and whether "
        "every valid input has it"
    ),
}
