"""Lets one Verilog file serve cores with and without a feature, and keeps the digest without it.

The file is the Verilog without the feature. Its comments say what the feature changes:

    // FEATURE: CODE          A further line.
    OLD  // FEATURE: CODE     A line that takes the place of OLD.
"""

import re


def with_feature(verilog: str, feature: str, is_built: bool) -> str:
    """The Verilog that a feature's remarks describe, or else the same without those remarks."""
    if is_built:
        return re.sub(rf"^( *).*?// {feature}: ?(.*\n)", r"\1\2", verilog, flags=re.MULTILINE)
    return re.sub(rf"^ *// {feature}:.*\n| *// {feature}:.*", "", verilog, flags=re.MULTILINE)
