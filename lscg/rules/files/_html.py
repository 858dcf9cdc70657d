"""The text of HTML blocks in Markdown."""

import html
import re

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL)
_BLOCK_END = re.compile(r"</(?:p|li|tr|div|summary|h\d)>|<li>", re.IGNORECASE)
# "< 18 and >" is a comparison, and <name> within a line is a placeholder.
_TAG = re.compile(
    r"""</?(?:[abipsuq]|[bht]r|h[1-6]|[oud]l|li|d[dt]|t[dh]|table|thead|tbody|tfoot|caption|div|span
        |em|strong|su[bp]|code|kbd|mark|font|small|pre|blockquote|details|summary|center|section
        |article|aside|header|footer|main|nav|figure|figcaption|html|head|body)\s*>
    |</[a-z][\w-]*\s*> | <[a-z][\w-]*\s*/> | <details\s+open> | <[!?][a-z][^<>]*>
    |<[a-z][\w-]*+(?:\s++[\w:-]++)++\s*=[^<>]*>
    |^[ \t]*<[a-z][\w-]*>[ \t]*$""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def html_texts(content: str) -> list[str]:
    parts = _BLOCK_END.split(_COMMENT.sub("", content))
    texts = (" ".join(html.unescape(_TAG.sub(" ", part)).split()) for part in parts)
    return list(filter(None, texts))
