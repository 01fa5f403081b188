"""Key files as `keyproof keygen` writes them or a person types them, and additive shares of keys."""

import os
import re
import secrets
from dataclasses import dataclass, field

from .ciphers import OWN_CIRCUIT, Cipher, full_name
from .errors import BadInput, say
from .files import meaningful_lines, output, read_text
from .values import Values, format_values, parse_values

MOST_PARTIES = 9


@dataclass(frozen=True)
class Label:
    """What is public about a share. A whole key is share 1 of 1."""

    index: int = 1
    count: int = 1
    split: str = "none"
    """Tells one splitting of a key from another. Shares that were drawn apart have none."""


@dataclass(frozen=True)
class Share:
    """The key is the XOR of all its shares, or their sum in a prime field."""

    label: Label
    values: Values = field(repr=False)


@dataclass(frozen=True)
class KeyFile:
    path: str
    cipher: str | None
    label: Label
    lines: list[str] = field(repr=False)

    def share_for(self, cipher: Cipher) -> Share:
        if not cipher.key:
            raise BadInput(f"{cipher.name} has one input, the block, and takes no key")
        is_named = self.cipher is not None and OWN_CIRCUIT not in (self.cipher, cipher.name)
        if is_named and self.cipher != cipher.name and full_name(str(self.cipher))[0] != cipher.name:
            raise BadInput(f"{self.path} is a key for another cipher than {cipher.name}")
        what, text, domain = f"the key in {self.path}", " ".join(self.lines), cipher.key[0]
        if domain.prime:
            if any(not line.endswith(",") for line in self.lines[:-1]):
                raise BadInput(f"{what} has several lines")
            return Share(self.label, parse_values(cipher.key, text, what))

        if re.search("[:,]|.0x", text):
            groups = [group.removeprefix("0x") for group in re.findall(r"[^\s:,]+", text)]
            if any(len(group) != 2 for group in groups):
                raise BadInput(f"each byte of {what} must have two hex digits")
            text = "".join(groups)
        value = domain.parse(text, what)
        digits = len("".join(text.split()).removeprefix("0x"))
        if digits < domain.hex_digits:
            fault = f"{what} has {digits} of its {domain.hex_digits} hex digits"
            if self.cipher is not None or len(self.lines) > 1:
                raise BadInput(fault)
            if digits > 8:
                say(f"warning: {fault}, so it is read with zeros in front")
        return Share(self.label, [value])

    def key_for(self, cipher: Cipher) -> Values:
        if self.label.count > 1:
            raise BadInput(f"{self.path} is one share, and this needs the whole key")
        return self.share_for(cipher).values


def read(path: str) -> KeyFile:
    if re.fullmatch("(0x)?[0-9a-fA-F]{16,}", path) and not os.path.exists(path):
        raise BadInput("--key takes a file's name, never the key itself")
    lines = meaningful_lines(read_text(path).lower())
    if not lines:
        raise BadInput(f"{path} is empty")
    if not lines[0].startswith("keyproof-"):
        return KeyFile(path, None, Label(), lines)

    header = lines[0].split()
    fields = {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in lines[1:])}
    if len(fields) == len(lines) - 1:
        if header == ["keyproof-key", "1"] and fields.keys() == {"cipher", "key"}:
            return KeyFile(path, fields["cipher"], Label(), [fields["key"]])
        if header == ["keyproof-share", "1"] and fields.keys() == {"cipher", "share", "split", "value"}:
            label = parse_label(fields["share"], fields["split"])
            return KeyFile(path, fields["cipher"], label, [fields["value"]])
    raise BadInput(f"{path} is neither a key as `keygen` writes it nor a share as `split` does")


def parse_label(text: str, split: str = "none") -> Label:
    match = re.fullmatch("([1-9])/([2-9])", text)
    if match is None or match[1] > match[2]:
        raise BadInput(f"a share is numbered like 1/3, with 2 to {MOST_PARTIES} shares in all")
    return Label(int(match[1]), int(match[2]), split)


def write(path: str, cipher: Cipher, share: Share) -> None:
    label, values = share.label, format_values(cipher.key, share.values)
    if label.count == 1:
        text = f"keyproof-key 1\ncipher: {cipher.name}\nkey: {values}\n"
    else:
        place = f"share: {label.index}/{label.count}\nsplit: {label.split}"
        text = f"keyproof-share 1\ncipher: {cipher.name}\n{place}\nvalue: {values}\n"
    with output(path, private=True) as file:
        file.write_text(text)


def generate(cipher: Cipher) -> Values:
    if not cipher.key:
        raise BadInput(f"{cipher.name} has no key")
    return [domain.sample() for domain in cipher.key]


def split(cipher: Cipher, key: Values, count: int) -> list[Share]:
    parts = [generate(cipher) for _ in range(count - 1)]
    for part in parts:
        key = [domain.subtract(a, b) for domain, a, b in zip(cipher.key, key, part, strict=True)]
    name = secrets.token_hex(8)
    return [Share(Label(index, count, name), part) for index, part in enumerate([*parts, key], 1)]
