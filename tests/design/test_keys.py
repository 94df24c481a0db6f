"""What a key that a design does not have is told."""

import pytest

from isosim.design.keys import unknown_key


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bit", "bit: unknown key; did you mean bits? The keys here are bits, adders"),
        ("prime", "prime: unknown key. The keys here are bits, adders"),
    ],
)
def test_an_unknown_key_gets_whole_sentences(name, message):
    assert str(unknown_key(name, ["bits", "adders"])) == message
