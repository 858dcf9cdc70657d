"""The worked examples that open each prompt. Model-written, and from no test set.

They show that a caption or a slip of grammar is left as it is, and that a word with no synonym is
described, not swapped for another thing of its kind.
"""

REWRITES = (
    (
        "The doctor [bought] a small house near the [sea].",
        "The doctor purchased a small house near the ocean.",
    ),
    (
        "two [kids] [holding] umbrellas walks down a [street] in the evening",
        "two children carrying umbrellas walks down a road in the evening",
    ),
    (
        "Tom did not [phone] us before 9, so we [left] [early].",
        "Tom did not call us before 9, so we departed ahead of time.",
    ),
    (
        "a [cow] and old tractor , [view] from the [top] of a hill",
        "a bovine and old tractor , sight from the summit of a hill",
    ),
    (
        "She [stood] by the oven and [smelled] the [bread].",
        "She was on her feet by the oven and sniffed the loaf.",
    ),
)

SYNONYMS = (
    (
        "The doctor bought a small house near the sea.",
        "bought",
        "purchased, acquired, paid for, got, obtained",
    ),
    (
        "two kids holding umbrellas walk down a street",
        "street",
        "road, roadway, avenue, lane, thoroughfare",
    ),
    (
        "A cow grazes behind the barn.",
        "cow",
        "bovine, heifer, dairy animal, farm animal, ruminant",
    ),
    (
        "People are standing outside a bank.",
        "standing",
        "on their feet, upright, waiting, positioned, stationed",
    ),
    (
        "She packed warm boots for the winter.",
        "winter",
        "cold season, coldest months, snowy season, cold months, cold weather",
    ),
)
