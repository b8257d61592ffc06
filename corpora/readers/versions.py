"""Readers are named for the first version of Monalign that had them. Mending one changes some texts."""

# What read the uploads and archives that name no version.
FIRST_READERS = "0.1.0"
# Set it to the coming version with any change that gives a file another text.
READERS_VERSION = "0.2.0"
# These give the same text in every version so far.
UNCHANGED_FORMATS = frozenset({"text", "Markdown", "SGML"})
