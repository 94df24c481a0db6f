def every_strategy(length):
    """The pre-order splits of every binary tree with this many leaves."""
    if length == 1:
        return [()]
    return [
        (split, *first, *second)
        for split in range(1, length)
        for first in every_strategy(length - split)
        for second in every_strategy(split)
    ]
