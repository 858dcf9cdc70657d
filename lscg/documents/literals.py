"""What stands in prose like a word but is not one, though no markup says so."""

import regex

# A list, since "ends.Then" is a typing slip and "Node.js" is prose.
_SUFFIXES = "com|org|net|io|txt|md|rst|csv|json|ya?ml|toml|xml|html?|css|py|sh|pdf|png|jpe?g"
_ADDRESS = r"(?:\[\w*\]|[^\s<>\]|])*[^\s<>\]|).,;:!?*\"']"

COLOUR = r"\x1b\[[0-9;:]{0,40}+[A-Za-z]"
"""A terminal's escape sequence."""

LITERAL = regex.compile(
    "|".join(
        (
            r"`[^`\r\n]{1,200}+`",
            rf"\b(?:[a-z]{{2,12}}://|www\.){_ADDRESS}",
            rf"(?<![\w.+-])[^\W_][\w.+-]*+@[\w-]++(?:\.[\w-]++)+(?::{_ADDRESS})?",
            r"(?<![\w/\\.*<)\]-])(?:~?/|\.\.?/|[A-Za-z]:\\)[\w.][\w./\\-]*(?<!\.)",
            rf"(?<![^\W_]|[./-])[^\W_][\w./-]{{0,200}}\.(?:{_SUFFIXES})(?![^\W_])"
            rf"(?:/{_ADDRESS})?",
            r"(?<![\w./-])(?:[\w.-]++/)++(?:[\w.-]{1,200}\.[a-z]{1,4}\b|(?![\w.-]))",
            r"(?<![\w@$])[@$][^\W\d]\w*+|(?<![\w:]):[a-z_]++:(?!\w)",
            r'(?<=(?:\A|[{,])\s{0,40})"[^"]{1,80}+"(?=: ?(?:["{\d]|true|false|null|\Z))',
            r"\A(?::{3}|\([\w-]++\)=\Z).*",
            r"\A(?:import (?:.{1,200} from )?[\"']|export (?:const|default) ).*",
            r"(?<![^\s(\[])--[a-z][a-z-]*+(?<!-)",
            r"(?<![^\W_]|\.)[^\W_][\w.]{0,200}+\(\)",
            r"\$?\{\{?(?!\s*\")[^{}\r\n]{0,200}+\}\}?",
            r"<%[^\r\n]{0,200}?%>",
            r"(?<![\w.=-])[^\W_][\w.-]{0,200}+=[\w./-]{0,200}[^\W_]",
            r"%(?:\(\w+\))?[sd]\b",
            r"&\#?\w++;",
            r"(?<!\w)_*+\K[^\W_]++(?:(?:\\?_)++[^\W_]++)+",
        )
    )
)
"""Code, an address, a path, a flag, a handle, a key, a directive, a field, a setting or a name."""
