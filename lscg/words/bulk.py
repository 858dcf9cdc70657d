"""`Pieces.locate` for long texts: numpy handles every piece, and Python only the distinct ones."""

from itertools import chain, repeat
from typing import Any

import numpy as np

from lscg.words.entry import Match
from lscg.words.pieces import Hit, PhraseStart, Pieces
from lscg.words.sieve import Array, Sieve

_SPACE, _NOT_ASCII = ord(" "), 128
_IS_UNUSUAL = bytes(not (bytes([byte]).isalnum() or byte == _SPACE) for byte in range(256))
_KEY_BYTES = 16
_TABLE_BITS = 19
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_HIGH_BITS = np.uint64(0x8080808080808080)
# Odd multipliers with well-mixed bits. They affect only the speed.
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


def locate(
    pieces: Pieces, sieve: Sieve, text: str, offset: int
) -> tuple[list[Match], list[PhraseStart]]:
    raw = _one_byte_each(text)
    spaced = raw.translate(pieces.separators_to_spaces)
    inside = np.frombuffer(b" " + spaced + b" ", np.uint8) != _SPACE
    edges = np.flatnonzero(inside[1:] != inside[:-1])
    if not len(edges):
        return [], []
    kept = np.flatnonzero(_may_match(sieve, spaced, edges[0::2].copy()))
    starts, ends = edges[2 * kept], edges[2 * kept + 1]

    examples, kind = _distinct(spaced, starts, ends - starts)
    bounds = zip(starts[examples].tolist(), ends[examples].tolist(), strict=True)
    distinct = [text[start:end] for start, end in bounds]
    known = pieces.hits
    hits = [known[p] if p in known or sieve.passes_closely(p) else () for p in distinct]
    with_hits = [(number, hit) for number, found in enumerate(hits) if found for hit in found]

    matches = []
    if rows := [(n, hit, fields) for n, hit in with_hits for fields in hit.entries]:
        piece, row, start, end = _occurrences(rows, kind, starts)
        columns = np.array([(hit.text, *fields) for _, hit, fields in rows], object).T
        spans = (start + offset).tolist(), (end + offset).tolist()
        found = zip(*spans, *(column[row].tolist() for column in columns), strict=True)
        matches = list(map(tuple.__new__, repeat(Match), found))

    phrases = []
    if heads := [(number, hit) for number, hit in with_hits if hit.phrases]:
        piece, row, start, end = _occurrences(heads, kind, starts)
        # Mostly one space follows, and then a plain word that is the second of no phrase.
        is_second = pieces.trie.is_second
        leads_on = np.array([not (p.isascii() and p.isalnum()) or is_second(p) for p in distinct])
        after = np.minimum(piece + 1, len(starts) - 1)
        dead_end = (starts[after] != end + 1) | ((ends[after] < len(text)) & ~leads_on[kind[after]])
        dead_end &= np.frombuffer(raw + b" ", np.uint8)[end] == _SPACE
        dead_end &= inside.take(end + 2, mode="clip")
        live = (column[~dead_end].tolist() for column in (start, end, row))
        phrases = [(s, e, heads[r][1].phrases) for s, e, r in zip(*live, strict=True)]
    return matches, phrases


def _may_match(sieve: Sieve, spaced: bytes, starts: Array) -> Array:
    """The sieve knows only plain words, and the last piece may still grow."""
    kept = sieve.passes(spaced, starts)
    unusual = np.flatnonzero(np.frombuffer(spaced.translate(_IS_UNUSUAL), bool))
    kept[np.searchsorted(starts, unusual, "right") - 1] = kept[-1] = True
    return kept


def _one_byte_each(text: str) -> bytes:
    if text.isascii():
        return text.encode()
    code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    return bytes(np.minimum(code_points, _NOT_ASCII).astype(np.uint8))


def _distinct(spaced: bytes, starts: Array, lengths: Array) -> tuple[Array, Array]:
    """One example of each kind of piece, and each piece's kind. Equal pieces may differ in kind."""
    # Every 8 bytes of the text, at any alignment, as one integer.
    words = np.ndarray(len(spaced) + 8, "<u8", spaced + bytes(_KEY_BYTES), strides=(1,))
    low = words[starts] & _LOW_BYTES.take(lengths, mode="clip")
    high = np.zeros_like(low)
    long = np.flatnonzero(lengths > 8)
    high[long] = words[starts[long] + 8] & _LOW_BYTES.take(lengths[long] - 8, mode="clip")

    slots = ((low * _MIXERS[0] + high * _MIXERS[1]) >> np.uint64(64 - _TABLE_BITS)).view(np.int64)
    own = np.arange(len(starts))
    table = np.empty(1 << _TABLE_BITS, np.int32)
    table[slots] = own
    example = table.take(slots).astype(np.int64)
    # A key stands for a piece only if it holds all of it, and in ASCII.
    unsure = (
        (low.take(example) != low)
        | (high.take(example) != high)
        | (lengths.take(example) != lengths)
    )
    unsure |= (lengths > _KEY_BYTES) | ((low | high) & _HIGH_BITS != 0)
    example[unsure] = own[unsure]

    examples = np.flatnonzero(example == own)
    own[examples] = np.arange(len(examples))
    return examples, own[example]


def _occurrences(
    rows: list[tuple[int, Hit]] | list[tuple[int, Hit, Any]], kind: Array, starts: Array
) -> tuple[Array, Array, Array, Array]:
    """The piece, row, start and end of every use of the rows, which come sorted by kind."""
    flat = chain.from_iterable((row[0], row[1].start, row[1].end) for row in rows)
    kinds, hit_starts, hit_ends = np.fromiter(flat, np.int64).reshape(-1, 3).T
    rows_of_kind = np.bincount(kinds, minlength=kind.max() + 1)
    piece = np.flatnonzero((rows_of_kind > 0)[kind])
    counts = rows_of_kind[kind[piece]]
    first_row = (np.cumsum(rows_of_kind) - rows_of_kind)[kind[piece]]
    row = np.repeat(first_row - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
    piece = np.repeat(piece, counts)
    return piece, row, starts[piece] + hit_starts[row], starts[piece] + hit_ends[row]
