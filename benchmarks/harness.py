"""What the benchmarks share: their environment, and their Markdown tables."""

WITHOUT_GMPY2 = {"SYMPY_GROUND_TYPES": "python", "MPMATH_NOGMPY": "1"}


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names):
    print()
    row(*names)
    row("---", *["---:"] * (len(names) - 1))


def has_words(name, words):
    return all(word.lower() in name.lower() for word in words)
