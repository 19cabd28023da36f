import pytest

from arena.runner import protocol


@pytest.mark.parametrize(
    "message",
    [
        protocol.Guessed("1234"),
        protocol.Guessed("1 2\n"),
        protocol.Differs(2, "x"),
        protocol.Wasted("12"),
    ],
)
def test_a_message_arrives_as_it_was_sent(message):
    arrived = protocol.decode(protocol.encode(message))
    assert (type(arrived), arrived) == (type(message), message)


@pytest.mark.parametrize(
    "line",
    [b"", b"7", b"[]", b'["Task"]', b'["Died"]', b'["Died", "9"]', b'["Saw", []]', b"[" * 9999],
)
def test_anything_else_from_a_worker_is_refused(line):
    with pytest.raises(ValueError):
        protocol.decode(line)
