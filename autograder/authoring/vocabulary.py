"""Kinds of parameter: their strategies as code, and the annotations, uses and names of each."""

LEFT_OUT = ""  # the strategy of a parameter that keeps its default
_FORMULAS = (
    'st.sampled_from([Formula("lambda {0}: np.sin({1})"), Formula("lambda {0}: np.abs({1})")])'
)
_POSITIVE, _FRACTION = (
    "st.integers(2, 30).map(lambda i: i / 8)",
    "st.integers(1, 15).map(lambda i: i / 16)",
)
LABELS = ("labels({n})", "labels({n}, 2)", "labels({n}, (-1, 1))")
_NAMES = '["ash", "birch", "hornbeam"]'
_NAME, _ANY_NAME = f"st.sampled_from({_NAMES})", f'st.sampled_from({_NAMES[:-1]}, "pine", "yew"])'
_WORD = 'st.sampled_from(["a", "up", "the", "The", "quick", "foxes", "jumping"])'
_PIECE = f'{_WORD[:-2]}, "up,", "well-fed", "42."])'
_SENTENCE = f'st.lists({_PIECE}, min_size=3, max_size=9).map(" ".join)'
_NODE, _EDGE = 'st.sampled_from("abcde")', 'st.permutations("abcde").map(lambda p: (p[0], p[1]))'
_PRICED = f"st.builds(lambda edge, cost: (*edge, cost), {_EDGE}, st.integers(1, 99))"
_VALUES = ("st.integers(1, 99)", f"st.lists({_NAME}, min_size=1, unique=True)", _SENTENCE)
# The second has every key that a `_NAME` can be.
_DICTS = (
    f"st.dictionaries({_ANY_NAME}, {{0}}, min_size=2)",
    f"st.fixed_dictionaries(dict.fromkeys({_NAMES}, {{0}}), optional=dict(pine={{0}}))",
)
_SQUARE = ('matrices("d", "d")', 'matrices("d", "d").map(lambda A: A @ A.T)')
KINDS = {
    "vector": ("vectors({n})", 'vectors("d")', "vectors({n}, low=0)", *LABELS),
    "weights": ('vectors("d")', "vectors({n})", 'matrices("d", "k")'),
    "matrix": ("matrices({n})", "matrices({n}, low=0)", *_SQUARE, 'matrices("d", "k")'),
    "points": ('matrices("k")',),
    "labels": LABELS,
    "chances": ("vectors({n}, low=0, high=1)", "matrices({n}, low=0, high=1)"),
    "float": (_POSITIVE, _FRACTION),
    "fraction": (_FRACTION,),
    "int": (
        "st.integers(1, 4)",
        "st.integers(1, 2)",
        "st.integers(3, 6)",
        "st.sampled_from([2, 4, 6])",
    ),
    "negative": ("st.integers(2, 30).map(lambda i: -i / 8)",),
    "bound": ("st.integers(5, 9)",),
    "bool": ("st.booleans()",),
    "str": ('st.text("abAB ", min_size=3, max_size=12)',),
    "sentence": (_SENTENCE,),
    "name": (_ANY_NAME, _NAME, 'st.sampled_from(["pine", "yew"])'),
    "pairs": (
        f"st.lists(st.tuples({_NAME}, st.integers(1, 99)), min_size=3, max_size=9)",
        "st.lists(st.tuples(st.integers(0, 9), st.integers(10, 19)), min_size=3, max_size=9)",
    ),
    "dict": tuple(each.format(values) for values in _VALUES for each in _DICTS),
    "node": (_NODE,),
    "edges": tuple(f"st.lists({each}, min_size=4, max_size=9)" for each in (_EDGE, _PRICED)),
    "triples": (f"st.lists({_PRICED}, min_size=4, max_size=9)",),
    "classes": ("st.integers(3, 6)",),
    "position": ("st.integers(0, 2)",),
    "documents": (f"st.lists({_SENTENCE}, min_size=3, max_size=5)",),
    "words": (f"st.lists({_WORD}, min_size=3, max_size=9)",),
    "list": ("vectors({n}).map(np.ndarray.tolist)", "matrices({n}).map(np.ndarray.tolist)"),
    "ints": ("st.lists(st.integers(-9, 9), min_size=3, max_size=9)",),
    "column": ('st.sampled_from(["x", "y"])', 'st.just("group")'),
    "columns": ('st.just(["x", "y"])',),
    "key": ('st.just("group")',),
    "generator": ("generators()",),
    "seed": ("st.integers(0, 999)",),
    "function": (_FORMULAS.format("x", "x"), _FORMULAS.format("a, b", "a - b")),
    "setting": (LEFT_OUT,),
}
# The first row that matches gives the kinds, likeliest first.
ANNOTATIONS = (
    (r"Callable", "function"),
    (r"Generator", "generator"),
    (r"DataFrame", "frame"),
    (r"Series", "series"),
    (r"(?i)array.*\bint", "labels"),
    (r"(?i)array", "vector matrix weights points chances"),
    (r"(?i)(list|sequence|iterable)\[str", "columns words"),
    (r"(?i)(list|sequence|iterable)\[int", "ints"),
    (r"(?i)^(list|sequence|iterable)", "list"),
    (r"(?i)^(dict|mapping)", "dict graph"),
    (r"^float", "float fraction"),
    (r"^int", "int seed bound"),
    (r"^bool", "bool"),
    (r"^str", "str column key name node"),
)
# In these, @ stands for the parameter.
DESCRIPTIONS = (
    (r"Series @|@( and \w+)? (is a|are) (\w+ )?Series", "series"),
    (r"@ is a (\w+ )?dict", "dict"),
    (r"\b0 <=? @ <=? 1\b|@ is between 0 and 1\b", "fraction"),
    (r"\b(classes|labels|integers)( from)? 0 to @ ?- ?1\b", "classes"),
    (r"@ is (text|a string)", "sentence str"),
    (r"\bstrings? (\w+ (and|into|to) )?@", "str sentence"),
)
_ON_TEXT = r"\.(lower|upper|split|splitlines|strip|startswith|endswith|translate|isalpha)\("
USES = (
    (r"@\(", "function"),
    (r"for (\w+) in @[\s\S]*\b\1\['|\b(\w+)\['.* for \2 in @", "records"),
    (r"@(\.(groupby|merge|assign|melt|pivot\w*|columns|set_index|loc|iterrows)\b|\[+')", "frame"),
    (r"@\.(rolling|interpolate|shift|pct_change|value_counts|iloc|to_numpy)\b", "series frame"),
    (r"@\.(drop_duplicates|sort_values|dropna|fillna|isna)\b", "frame series"),
    (r"@\.(items|keys|values|get)\(", "dict"),
    (rf"@{_ON_TEXT}|\bre\.\w+\(.*@", "sentence str"),
    (rf"for (\w+) in @[\s\S]*\b\1{_ON_TEXT}|\.join\(@\)", "words"),
    (r"for \w+, \w+ in (?=edges\b)@(?![.\[(])", "edges"),
    (r"for \w+, \w+ in @(?![.\[(])", "pairs"),
    (r"for \w+, \w+, \w+ in @(?![.\[(])", "triples"),
    (r"\brange\([a-z]\w*, @", "bound int"),
    (r"\ba?range\((.*, )?@( [+-] 1)?[,)]|\[:@\]|\.(rolling|head|nlargest)\(@", "int"),
    (r"\blinspace\((\w+, )?@,|\bf\(@\)", "float"),
    (r"\.(add|discard|get|setdefault)\(@[,)]|self\.\w+\[@\]", "name int"),
)
NAMES = (
    (r"rng|generator", "generator"),
    (r"seed|random_state", "seed"),
    (r"n(um)?_\w+", "int"),
    (r"tol|tolerance|eps|max_iter\w*|verbose|dtype", "setting"),
    (r"m(in|ax)_\w+", "int float"),
    (r"t\d|dt", "float"),
    (r"lo|low|lower", "negative int"),
    (r"hi|high|upper", "float bound"),
    (r"start", "int node"),
    (r"end|stop", "bound node"),
    (r"node|source|goal|origin|destination", "node"),
    (r"graph|adj\w*", "graph"),
    (r"edges", "edges"),
    (r"i|j|index|position", "position"),
    (r"width", "int bound"),
    (r"df\w*|\w*_df|frame|table", "frame"),
    (r"series", "series"),
    (r"by|key|group(_col\w*)?", "key"),
    (r"cols|columns", "columns"),
    (r"(\w+_)?col(umn)?", "column"),
    (r"cent(er|re|roid)s|prototypes", "points"),
    (r"[A-Z](_\w+|\d)?|Phi|matrix|points|features", "matrix vector"),
    (r"data", "matrix frame vector"),
    (r"(\w+_)?(labels|classes)", "labels"),
    (r"probs|probabilities|proba", "chances"),
    (r"w|w0|weights|theta|beta|coef\w*|grad\w*", "weights float"),
    (
        r"[abuvxyz](_\w+|\d|s)?|values|scores|logits|targets?|pred\w*|arr|vec\w*",
        "vector float matrix",
    ),
    (r"lr|learning_rate|step(_size)?|\w*(rate|frac|fraction|ratio)|test_size|p|q", "fraction int"),
    (r"lam\w*|alpha|sigma|gamma|eta|epsilon|radius|scale|threshold|height|t|temperature", "float"),
    (r"[kmnd]|degree|steps|epochs|size|window|bins|count", "int"),
    (r"f|g|fn|func\w*|phi|kernel|loss", "function"),
    (r"word|string|motif", "str"),
    (r"seq|sequence", "str ints"),
    (r"text|sentence", "sentence str"),
    (r"(\w+_)?name", "name"),
    (r"\w*words|tokens", "words"),
    (r"documents|docs|texts|sentences|corpus|lines", "documents"),
)
LAST_RESORT = "vector matrix float int frame str name"
