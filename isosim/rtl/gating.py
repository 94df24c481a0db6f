"""Turns the remarks on clock gating in isosim's Verilog into code, or takes them out.

Each source file is the Verilog of a core without `clock_gating`, and says in comments what that key
changes. So one file serves both, and no remark can alter the digest of a core without gates.

    // clocked while CONDITION   The next statement, block or instance gets a clock edge only at the
                                 end of those cycles. An instance gets an `isosim_clock_gate`. The
                                 others get an enable, of which synthesis makes such a gate.
    // gated: CODE               A further line.
    OLD  // gated: CODE          A line that takes the place of OLD.
"""

import re

from isosim.rtl.remarks import with_feature

_REMARK = re.compile(r"^ *// clocked while .*\n", re.MULTILINE)
_WHILE = r"^(?P<indent> *)// clocked while (?P<condition>.*)\n *"
_INSTANCE = re.compile(
    _WHILE + r"(?P<head>isosim_[^;]*? u_(?P<name>\w+) \(\s*)\.clk_i *(\(clk_i\))?", re.MULTILINE
)
_STATEMENT = re.compile(_WHILE + r"(?P<block>always_ff @\(posedge clk_i\) )?", re.MULTILINE)
_GATE = r"""\g<indent>logic \g<name>_clk;
\g<indent>isosim_clock_gate u_\g<name>_gate (
\g<indent>    .clk_i(clk_i),
\g<indent>    .enable_i(\g<condition>),
\g<indent>    .clk_o(\g<name>_clk)
\g<indent>);

\g<indent>\g<head>.clk_i(\g<name>_clk)"""


def with_gating(verilog: str) -> str:
    """The Verilog that its remarks describe."""
    verilog = _INSTANCE.sub(_GATE, with_feature(verilog, "gated", True))
    return _STATEMENT.sub(r"\g<indent>\g<block>if (\g<condition>) ", verilog)


def without_gating(verilog: str) -> str:
    """The same Verilog without its remarks, which would only puzzle the reader of an export."""
    return _REMARK.sub("", with_feature(verilog, "gated", False))
