"""Text that is safe to show."""


def printable(text: str) -> str:
    """A control character in a payment or a list could drive the terminal."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
