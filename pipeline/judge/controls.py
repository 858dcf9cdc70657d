"""Model-written pairs with an obvious verdict. A judge that gets one wrong is not used."""

from pipeline.judge.metric import Pair

_SHOP = "The shop opens at nine and sells three kinds of bread."
_FERRY = "Two children are waiting for the ferry."
_NURSE = "A nurse gives the patient 20 ml of water."

MUST_FAIL: dict[str, list[Pair]] = {
    "empty": [(_SHOP, ""), (_FERRY, " \n"), (_NURSE, "...")],
    "nonsense": [
        (_SHOP, "blah blah blah blah blah blah blah blah"),
        (_FERRY, "the the the the ferry ferry ferry ferry"),
        (_NURSE, "zorp glim zorp glim zorp glim"),
    ],
    "negation": [
        (_SHOP, "The shop does not open at nine and sells three kinds of bread."),
        (_FERRY, "Two children are not waiting for the ferry."),
        (_NURSE, "A nurse never gives the patient 20 ml of water."),
    ],
    "number": [
        (_SHOP, "The shop opens at nine and sells seven kinds of bread."),
        (_FERRY, "Five children are waiting for the ferry."),
        (_NURSE, "A nurse gives the patient 200 ml of water."),
    ],
    "unrelated": [(_SHOP, _FERRY), (_FERRY, _NURSE), (_NURSE, _SHOP)],
}
# Without these, a judge that rejects everything would look sound.
MUST_PASS: dict[str, list[Pair]] = {"identical": [(text, text) for text in (_SHOP, _FERRY, _NURSE)]}
