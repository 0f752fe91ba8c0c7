"""Advice that leads to another game. It always says that the answer changes."""

from bingoprob.errors import InputError, Mend

AS_UNLETTERED = Mend(
    "{} is supported, but that is another game, and it changes the answer, greatly so in a "
    "large hall",
    "lettered",
    False,
)
AS_SAVING = 'spend="last" is supported, but that is another rule, and it changes the answer'


def no_pity(question: str) -> InputError:
    return InputError(
        f"{question} with pity is not supported. A game without pity is, but that changes "
        "the answer"
    )
